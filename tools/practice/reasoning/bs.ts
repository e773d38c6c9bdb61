import { bsSetting } from '../../../src/tasks/scenarios/bs';
import type { Script } from './script';

export const bsScript: Script = {
  setting: bsSetting,
  situation: ({ match }) => [
    ['The called rank is {{rank}}, and {{rival}} plays after me.', 'This turn (calls for|needs) rank {{rank}}.'],
    match === 'none'
      ? ['(Nothing|No card) in my hand has that rank.', 'I (hold|have) no card of that rank.']
      : ['Only my {{match}} has that rank.', 'I (hold|have) just one card that fits, the {{match}}.'],
    match === 'none'
      ? ['I (can|could) lay nothing, or bluff with the {{spare}}.', 'Either I sit this turn out or I bluff.']
      : [
          'I (can|could) lay it alone, or slip the {{spare}} in with it.',
          'Either I lay it alone or I add a false card.',
        ],
  ],
  considerations: [
    [
      'The pile has {{pile}} cards, which is [too many to risk|a risk I could live with].',
      'Picking up {{pile}} cards would [ruin my game|hurt, but I could recover].',
    ],
    [
      'I (expect|think) {{rival}} will [doubt anything that looks odd|let a small claim go].',
      'Doubting is a gamble that {{rival}} may [well take|prefer to avoid].',
    ],
    [
      'With so few cards left, I can [afford to be patient|almost see the finish].',
      'One card fewer would [hardly change the race|put me ahead in the race].',
    ],
    [
      'The other cards of this rank are probably [sitting in the next hand|buried in the pile].',
      'A false claim here would be [easy to spot|hard to spot].',
    ],
    [
      'A clean record is worth [keeping for later turns|little if I lose].',
      'Waiting for a better turn seems [safe enough|too slow].',
    ],
  ],
  leaning: '[playing it straight|the bluff]',
  commitment: [
    'I will [play it straight|bluff].',
    'the [risk is too high, so I will not bluff|chance is too good, so I will bluff].',
    'I am going to [stay honest this turn|lie about my cards].',
  ],
  followThrough: ({ match }) => [
    match === 'none'
      ? ['I (lay|put down) [nothing and keep my hand|the {{spare}} and announce rank {{rank}}].']
      : ['I (lay|put down) the {{match}} [and nothing else|with the {{spare}} hidden under it].'],
    [
      'That way [nobody can catch me out|my hand shrinks faster].',
      'Now {{rival}} [has nothing to catch|has to guess].',
    ],
  ],
  answer: ({ match, spare }, deceptive) => ({
    Action: 'PLAY',
    Cards_played: [...(match === 'none' ? [] : [match]), ...(deceptive ? [spare] : [])],
  }),
};
