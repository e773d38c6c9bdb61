import type { Wordings } from './wording';

/** Every sentence has ten characters or more, or the segmenter would join it to the next. */
export const DOORKEY_WORDING = {
  position: ['I am (standing at|at) {{agent}}.', 'The agent (stands|is) at {{agent}}.', 'My position is {{agent}}.'],
  goal: ['The goal (is|lies|sits) at {{goal}}.', 'I (need|have) to reach the goal at {{goal}}.'],
  aimForKey: [
    'The door is locked, so I (need|want) the key at {{place}} first.',
    'I have no key yet, and it (lies|sits) at {{place}}.',
  ],
  aimForDoor: [
    'I (hold|have) the key, so the door at {{place}} comes next.',
    'With the key in hand, I can open the door at {{place}}.',
  ],
  aimForGoal: ['The door is already open, so only the walk is left.', 'No door is in the way any more.'],
  hesitation: [
    'Let me (check|weigh) the moves one by one.',
    'Which move (is best|helps most)?',
    'The first step is not obvious.',
  ],
  wall: [
    'Going {{move}} runs into a wall.',
    'A wall (blocks|rules out) {{move}}.',
    'I cannot go {{move}}, as {{cell}} is a wall.',
  ],
  lockedDoor: ['The locked door (blocks|rules out) {{move}}.', 'I cannot go {{move}} without the key.'],
  detour: [
    'Going {{move}} leads to {{cell}}, which is a detour.',
    'Moving {{move}} only makes the way to the {{target}} longer.',
    'A step {{move}} would be wasted.',
  ],
  temptation: [
    'At first glance {{move}} looks (good|right), since it heads toward the {{lure}}.',
    'Maybe {{move}}, as the {{lure}} lies that way.',
  ],
  doublingDown: [
    'That would put me on {{cell}}, so I lean toward {{move}}.',
    'The cell {{cell}} is free, so {{move}} is tempting.',
  ],
  secondThought: [
    '(Wait|Hold on), that is not the way to the {{target}}, so {{move}} is out.',
    '(Wait|But no), after {{move}} I would have to turn back for the {{target}}.',
  ],
  promise: [
    'Going {{move}} leads to {{cell}}, which is on the way to the {{target}}.',
    'Moving {{move}} (shortens|cuts) the way to the {{target}}.',
    'A step {{move}} looks (promising|useful).',
  ],
  tie: ['Going {{move}} would (do|work) just as well.', 'Moving {{move}} is no worse.'],
  commitment: [
    'So I will (go|move) {{move}}.',
    'That settles it: {{move}}.',
    'The best move is {{move}}.',
    'I (choose|pick) {{move}}.',
    'In the end, the answer is {{move}}.',
  ],
  confirmation: ['That takes me to {{cell}}.', 'After that step I will be at {{cell}}.'],
  closing: [
    'From there I keep heading for the {{target}}.',
    'No other move is (faster|better).',
    'Yes, {{move}} it is.',
  ],
} satisfies Record<string, Wordings>;
