// Every text of the page, in English and in Chinese. {name} stands for a value.

/** @type {Record<string, [string, string]>} */
const WORDS = {
  title: ["Tigers Eat Children", "老虎吃小孩"],
  other_language: ["中文", "English"],
  undo: ["Undo", "悔棋"],
  hint: ["Hint", "提示"],
  new_game: ["New game", "新的一局"],
  copy_link: ["Copy link", "复制链接"],
  rules: ["Rules", "规则"],
  you_play: ["You play", "你执"],
  opponent: ["Opponent", "对手"],
  moves: ["Moves", "棋谱"],
  how_to_play: ["How to play", "玩法"],
  candidates: ["Best moves", "候选着法"],
  review: ["Review", "复盘"],
  set_up: ["Set up", "摆棋"],
  done: ["Play from here", "从这里开始"],
  clear: ["Clear", "清空"],
  cancel: ["Cancel", "取消"],
  to_move: ["To move", "轮到谁走"],
  first: ["To the start", "回到开局"],
  previous: ["One move back", "上一步"],
  next: ["One move on", "下一步"],
  last: ["To the last move", "最后一步"],
  retry: ["Try again", "重试"],
  try_again: ["Try again", "重走"],
  play_it: ["Play {move}", "走 {move}"],
  house_rules: ["House rules", "民间变体"],
  lesson: ["See how the children win", "看小孩怎样取胜"],
  tigers: ["the tigers", "老虎"],
  children: ["the children", "小孩"],
  "two-tigers": ["Two tigers", "两虎"],
  "two-tigers-home": ["Two tigers, who also win on the homes", "两虎，进家也算赢"],
  "two-tigers-fixed": ["Two tigers, on fixed points", "两虎，固定起点"],
  "three-tigers": ["Three tigers", "三虎"],
  fair_0: ["A fair game for beginners", "适合新手的公平规则"],
  fair_1: ["A fair game for club players", "适合棋友的公平规则"],
  fair_2: ["A fair game for experts", "适合高手的公平规则"],
  "trained:level=1": ["1. A small child", "1. 幼童"],
  "trained:level=2": ["2. A beginner", "2. 入门"],
  "trained:level=3": ["3. A casual player", "3. 初级"],
  "trained:level=4": ["4. A regular player", "4. 中级"],
  "trained:level=5": ["5. A club player", "5. 棋友"],
  "trained:level=6": ["6. A strong player", "6. 高级"],
  "trained:level=7": ["7. An expert", "7. 高手"],
  "trained:level=8": ["8. Full strength", "8. 全力"],
  random: ["Random moves", "随机走"],
  "rollouts:sims=300": ["Random playouts", "随机模拟"],
  "heuristic:depth=2": ["Looks 2 moves ahead", "看两步"],
  heuristic: ["Looks 6 moves ahead", "看六步"],

  rule_place: ["{tigers} tigers face {children} children. The tigers are placed on the top three rows, and then {first} move first.", "{tigers} 只老虎对 {children} 个小孩。先把老虎放在上面三行，然后{first}先走。"],
  rule_fixed: ["{tigers} tigers, on fixed points, face {children} children. The first move goes to {first}.", "{tigers} 只老虎在固定的位置，对 {children} 个小孩。{first}先走。"],
  rule_step: ["The sides take turns. A move is one piece, one step along a line.", "双方轮流走。每次一个棋子沿线走一步。"],
  rule_jump: ["A tiger eats a child by jumping straight over it to an empty point.", "老虎沿直线跳过一个小孩，落到空位上，就把它吃掉。"],
  rule_must_capture: ["A tiger who can eat must eat.", "老虎能吃就必须吃。"],
  rule_homes: ["The blue row is the children's homes. Children stack only there, up to {capacity} in each.", "蓝色一行是小孩的家。小孩只能在家里叠放，每个家最多 {capacity} 个。"],
  rule_stacks_open: ["A stack that is jumped loses one child.", "叠放的小孩被跳过时，只被吃掉一个。"],
  rule_stacks_safe: ["A stack of two or more cannot be jumped.", "叠放两个以上的小孩不能被跳过。"],
  "rule_retreat_not-home": ["A child who has left home cannot go back in.", "小孩出了家就不能再回家。"],
  rule_retreat_never: ["A child never steps back towards the homes.", "小孩不能后退。"],
  rule_trap: ["The children win by trapping the tigers, so that none can step or jump.", "小孩把老虎围住，使老虎既不能走也不能跳，小孩就赢。"],
  rule_eaten: ["The tigers win when fewer than {least} children are left, or when no child can move.", "小孩剩下不足 {least} 个，或者小孩无路可走，则老虎获胜。"],
  rule_all_eaten: ["The tigers win when they have eaten every child, or when no child can move.", "小孩全被吃掉，或者小孩无路可走，则老虎获胜。"],
  rule_home_win: ["The tigers also win if they all stand on homes.", "老虎全部走进小孩的家，也算老虎赢。"],
  rule_triangle: ["The fixed triangle is forbidden: a tiger on b4 with both others in the corner behind it, or the same on d4.", "禁止定子三角阵：一只老虎在 b4，另两只在它身后的角上；d4 一侧同理。"],
  rule_draws: ["It is a draw when the same position stands for the third time, or after {limit} moves.", "同一局面第三次出现，或者走满 {limit} 步，就是和棋。"],
  rule_controls: ["Choose a piece, then a green dot. The arrow keys, Enter and Escape work too.", "先选棋子，再选绿点。也可以用方向键、回车和 Esc。"],

  lesson_0: ["The children can spare few of their number, so they advance only where no tiger can jump. Step through the game with >.", "小孩损失不起几个，所以只往老虎跳不到的地方前进。用 > 一步步看。"],
  lesson_5: ["They climb the edges first. A child on an edge can be jumped only along that edge.", "先沿两边往上走。边上的小孩只可能被沿边跳吃。"],
  lesson_21: ["A tiger comes close, but the point behind each child that it touches is filled, so it cannot jump.", "老虎逼近了，但它身边每个小孩的背后都有人，老虎跳不过去。"],
  lesson_33: ["Now a wall stands across the middle row. The children fill the row behind it, so that it cannot be jumped.", "中间一行筑起了人墙。小孩再补上后面一行，老虎就跳不过来。"],
  lesson_39: ["They take both corners, where nobody can be jumped, and close in from the sides.", "占住两个角，角上的小孩不会被吃，再从两侧往里收。"],
  lesson_53: ["Each point that they take is one fewer for the tigers. Fresh children come up from home to fill the gaps.", "每占一个点，老虎就少一个点。家里的小孩陆续上来补缺。"],
  lesson_63: ["The tigers have one free point left. The children first make sure that closing it allows no jump.", "老虎只剩一个空位。小孩先确保堵上它以后老虎也跳不了。"],
  lesson_67: ["The tigers can neither step nor jump, and not one child was lost.", "老虎既不能走也不能跳，小孩一个也没损失。"],

  board: ["The board", "棋盘"],
  empty: ["empty", "空"],
  tiger: ["a tiger", "老虎"],
  child: ["a child", "一个小孩"],
  stack: ["{count} children", "{count} 个小孩"],
  can_go: [", can move here", "，可以走到这里"],
  place: ["Place a tiger on a green dot.", "请把一只老虎放在绿点上。"],
  your_move: ["Your move. {count} children are left; the tigers win below {least}.", "轮到你了。还剩 {count} 个小孩；小孩不足 {least} 个时，老虎获胜。"],
  thinking: ["Your opponent is thinking…", "对手思考中……"],
  loading: ["Loading…", "加载中……"],
  stalled: ["The game is paused.", "棋局已暂停。"],
  editing: ["Tap a point to change it: a child, a stack, a tiger, empty.", "点一下换一种：小孩、叠放、老虎、空位。"],
  looking_back: ["After move {ply}.", "第 {ply} 步之后。"],
  looking_back_yours: ["After move {ply}. Step on with >, or play another move.", "第 {ply} 步之后。可以用 > 往后看，也可以改走别的。"],
  step: ["{from} to {to}", "{from} 到 {to}"],
  placement: ["a tiger on {to}", "老虎放在 {to}"],
  placed: ["A tiger has taken its place.", "老虎已经就位。"],
  moved_tigers: ["A tiger went from {move}.", "老虎从 {move}。"],
  moved_children: ["A child went from {move}.", "小孩从 {move}。"],
  ate: ["A tiger jumped from {move}, and ate the child on {point}!", "老虎从 {move}，吃掉了 {point} 的小孩！"],
  may_repeat: ["Careful: a move to a red dot would draw by repetition.", "注意：走到红点会因局面重复而成和棋。"],
  would_repeat: ["That position would stand for the third time, which is a draw.", "这样走，同一局面将第三次出现，算和棋。"],
  branched: ["This is a new line; the browser's Back returns to the old one.", "这是新的变化；浏览器的“后退”可回到原来的棋局。"],
  back_restores: ["The browser's Back returns to your last game.", "浏览器的“后退”可回到上一局。"],
  best_moves: ["The best moves, rated from -1 for the tigers to +1 for the children: {moves}.", "最好的几步（-1 老虎胜，+1 小孩胜）：{moves}。"],
  reviewing: ["Reviewing the game…", "复盘中……"],
  reviewed: ["The review is below, with the turning points in red.", "复盘结果见下，红色是转折点。"],
  graph: ["The evaluation, move by move", "每一步的形势"],
  children_ahead: ["the children are winning", "小孩占优"],
  tigers_ahead: ["the tigers are winning", "老虎占优"],
  turning_point: ["Move {ply}: {side} played {move}, and the rating went from {before} to {after}. Better: {best}.", "第 {ply} 步：{side}走 {move}，评分从 {before} 变为 {after}。更好的是 {best}。"],
  no_turning_points: ["No single move turned this game.", "这局棋没有明显的转折点。"],
  try_this: ["Try {move} this time.", "这次试试 {move}。"],
  solved_children: ["With best play, the children win after:", "最佳应对下小孩胜："],
  solved_draw: ["With best play, a draw after:", "最佳应对下和棋："],
  solved_tigers: ["With best play, the tigers win after:", "最佳应对下老虎胜："],
  advice: ["Try {move}. The agent rates it {value}: {outlook}.", "建议走 {move}。智能体评分 {value}：{outlook}。"],
  good_for: ["good for {side}", "{side}占优"],
  level: ["about level", "大致均势"],
  copied: ["The link to this game is copied.", "已复制这局棋的链接。"],
  copy_by_hand: ["The page's address restores this game.", "本页的网址可以恢复这局棋。"],
  bad_link: ["That link holds no playable game, so here is a new one.", "链接里的棋局无效，已重新开局。"],
  cut_link: ["That link is damaged after move {ply}, so here is the game up to there.", "链接在第 {ply} 步之后损坏，已恢复到这一步。"],
  bad_position: ["These rules do not allow that position. They have {tigers} tigers and at most {children} children, and the tigers move while one is missing.", "规则不允许这个局面：应有 {tigers} 只老虎、至多 {children} 个小孩；老虎未放齐时须轮到老虎。"],
  refused: ["These settings cannot be played; choose another opponent or other rules.", "这些设置无法对弈，请换一个对手或规则。"],
  no_answer: ["The server did not answer. The game is safe; try again once it is running.", "服务器没有响应。棋局还在，服务器恢复后请重试。"],
  no_engine: ["The game's files could not be loaded. Serve the whole exported folder, and try again.", "无法加载游戏文件。请确认导出的文件夹完整，然后重试。"],
  bad_model: ["model.safetensors is damaged, or is no model that this page can read. Export it again.", "model.safetensors 已损坏或无法识别，请重新导出。"],

  too_few_children: ["The tigers win: too few children are left.", "老虎赢了：小孩剩得太少。"],
  tigers_home: ["The tigers win: they have all reached homes.", "老虎赢了：老虎全部进了家。"],
  tigers_trapped: ["The children win: the tigers are trapped.", "小孩赢了：老虎被围住了。"],
  children_stuck: ["The tigers win: the children cannot move.", "老虎赢了：小孩无路可走。"],
  repetition: ["A draw: the same position stands for the third time.", "和棋：同一局面第三次出现。"],
  move_limit: ["A draw: the move limit is reached.", "和棋：已到步数上限。"],

  placement_point: ["Tigers start on ranks 3 to 5.", "老虎只能放在第 3 至 5 行。"],
  not_your_piece: ["Choose one of your own pieces first.", "请先选自己的棋子。"],
  occupied: ["That point is taken.", "那里已经有棋子了。"],
  home_full: ["That home is full.", "那个家已经满了。"],
  too_far: ["A piece goes one step along a line, and only a tiger jumps.", "棋子只能沿线走一步，只有老虎能跳。"],
  nothing_to_jump: ["There is no child to jump over.", "中间没有小孩可以跳过。"],
  stack_protected: ["A stack cannot be jumped under these rules.", "按本规则，不能跳过叠放的小孩。"],
  must_capture: ["A tiger can eat, and so must eat.", "老虎能吃，就必须吃。"],
  no_retreat: ["A child may not step back there under these rules.", "按本规则，小孩不能退到那里。"],
  fixed_triangle: ["That would make the forbidden fixed triangle.", "这样会形成禁止的定子三角阵。"],
};

/**
 * A text in the page's language. A key with no text, such as a rule set's name, stands for itself.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function word(key, values = {}) {
  if (!Object.hasOwn(WORDS, key)) return key;
  const text = WORDS[key][document.documentElement.lang === "zh" ? 1 : 0];
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} move */
export const moveInWords = (move) => word(move.startsWith("T@") ? "placement" : "step", { from: move.slice(0, 2), to: move.slice(2) });

/** @param {number} value */
export function signed(value) {
  const hundredths = Math.round(100 * value);
  return `${["-", "", "+"][Math.sign(hundredths) + 1]}${(Math.abs(hundredths) / 100).toFixed(2)}`;
}

/**
 * Some browsers refuse a page its storage, and the language is then just not remembered.
 * @param {(storage: Storage) => string | null | void} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** Takes the language that was last chosen here, else the link's, else the browser's. */
export function chooseLanguage() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("lang");
  const wanted = withStorage((storage) => storage.getItem("laohu-language")) ?? linked ?? navigator.language;
  document.documentElement.lang = wanted.startsWith("zh") ? "zh" : "en";
}

export function toggleLanguage() {
  document.documentElement.lang = document.documentElement.lang === "zh" ? "en" : "zh";
  withStorage((storage) => storage.setItem("laohu-language", document.documentElement.lang));
}
