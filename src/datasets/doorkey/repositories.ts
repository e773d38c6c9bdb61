export const DISTRIBUTIONS = {
  name: 'project-telos/gpt_oss_doorkey_action_distributions',
  revision: '8072b6d664efa6822efd421bf37b298bbdd202d1',
};

export const TRAJECTORIES = {
  name: 'project-telos/trajectories_key_door_100',
  revision: 'a8adc8c3ce31f2195af6172b95786ae1d60585a4',
};
