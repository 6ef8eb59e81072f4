// boardgame.io with its in-memory store, and a game of one move: roll a d100 and pay for it.
const { Server, Origins } = require("boardgame.io/server");

const game = {
  name: "game",
  setup: ({ ctx }) => ({ points: Array(ctx.numPlayers).fill(1_000_000), roll: null }),
  moves: {
    usePower: ({ G, playerID, random }) => {
      G.points[playerID] -= 4;
      G.roll = random.Die(100);
    },
  },
  turn: { minMoves: 1, maxMoves: 1 },
};

// Its own `run` cannot be told to keep to loopback.
const { app } = Server({ games: [game], origins: [Origins.LOCALHOST] });
const http = app.listen(0, "127.0.0.1", () =>
  console.log(`Serving at http://127.0.0.1:${http.address().port}`),
);
