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
  instructions: [
    "Choose a piece, then a green dot. Pieces step along the lines, and a tiger eats a child by jumping over it. " +
      "Children stack in their homes, the blue row, and win by trapping the tigers. Keys: arrows, Enter, Escape.",
    "先选棋子，再选绿点。棋子沿线走一步；老虎跳过小孩就把它吃掉。蓝色一行是小孩的家，可以叠放。围住老虎，小孩就赢。键盘：方向键、回车、Esc。",
  ],
  tigers: ["the tigers", "老虎"],
  children: ["the children", "小孩"],
  "two-tigers": ["Two tigers", "两虎"],
  "two-tigers-home": ["Two tigers, who also win on the homes", "两虎，进家也算赢"],
  "two-tigers-fixed": ["Two tigers, on fixed points", "两虎，固定起点"],
  "three-tigers": ["Three tigers", "三虎"],
  random: ["1. Beginner (random moves)", "1. 入门（随机走）"],
  "rollouts:sims=300": ["2. Easy (playouts)", "2. 简单（随机模拟）"],
  "heuristic:depth=2": ["3. Medium (looks 2 moves ahead)", "3. 中等（看两步）"],
  heuristic: ["4. Hard (looks 6 moves ahead)", "4. 困难（看六步）"],
  "trained:sims=16": ["5. Expert (trained agent)", "5. 高手（训练的智能体）"],
  "trained:sims=2000": ["6. Master (agent, deep search)", "6. 大师（智能体，深度搜索）"],

  board: ["The board", "棋盘"],
  empty: ["empty", "空"],
  tiger: ["a tiger", "老虎"],
  child: ["a child", "一个小孩"],
  stack: ["{count} children", "{count} 个小孩"],
  can_go: [", can move here", "，可以走到这里"],
  place: ["Place a tiger on a green dot.", "请把一只老虎放在绿点上。"],
  your_move: ["Your move. {count} children are left; the tigers win below {least}.", "轮到你了。还剩 {count} 个小孩，少于 {least} 个老虎就赢。"],
  thinking: ["Your opponent is thinking…", "对手思考中……"],
  replied: ["Your opponent played {move}.", "对手走了 {move}。"],
  advice: ["Try {move}. The agent rates it {value}: {outlook}.", "建议走 {move}。智能体评分 {value}：{outlook}。"],
  good_for: ["good for {side}", "{side}占优"],
  level: ["about level", "大致均势"],
  copied: ["The link to this game is copied.", "已复制这局棋的链接。"],
  copy_by_hand: ["The page's address restores this game.", "本页的网址可以恢复这局棋。"],
  bad_link: ["That link holds no playable game, so here is a new one.", "链接里的棋局无效，已重新开局。"],
  no_answer: ["The server did not answer. Start it again, and reload the page.", "服务器没有响应。请重新启动后刷新页面。"],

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
