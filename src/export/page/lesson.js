// One game in which the children win, with a note at each stage.

export const LESSON = {
  rules: "two-tigers-fixed",
  moves: `d1d2 b4b5 a1a2 b5b4 a2a3 b4b5 e1e2 d4e4 a1a2 e4d4 e2e3 b5b4 b1b2 d4e4 e1e2 e4d4 e3e4 b4b5 a3a4 d4d3
    c1c2 d3d4 b2b3 d4d3 e2e3 d3c3 a2a3 c3c4 b1b2 c4d4 c2c3 d4d5 d2d3 d5d4 d1d2 d4c4 c1c2 c4d4 a4a5 b5b4
    a3a4 d4d5 e4e5 d5c5 d3d4 c5d5 d2d3 d5c5 e3e4 b4c4 b3b4 c5d5 b4b5 c4b4 a1a2 d5c5 a2a3 c5d5 a3b3 b4c4
    b3b4 d5c5 d4d5 c4d4 d1d2 d4c4 d3d4`.split(/\s+/),
  /** The plies at which a new note begins. Each has the word lesson_PLY. */
  stages: [0, 5, 21, 33, 39, 53, 63, 67],
};

/** @param {number} ply */
export const lessonNote = (ply) => `lesson_${LESSON.stages.findLast((stage) => stage <= ply)}`;

/** @param {import("./link.js").Link} game */
export const isLesson = ({ rules, moves }) => rules === LESSON.rules && moves.join() === LESSON.moves.join();
