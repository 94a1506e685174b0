// Runs Polars for the class of that name. Each line of input is a JavaScript expression, and is answered by one line.
const pl = require('nodejs-polars');
const readline = require('node:readline');

// What an expression keeps for later ones.
const kept = {};

// The values of a lazy frame's first row, with tabs between them.
function firstRow(frame, engine) {
  const result = frame.collectSync({ engine });
  return result.height ? result.row(0).join('\t') : '';
}

readline.createInterface({ input: process.stdin }).on('line', (expression) => {
  console.log(new Function('pl', 'kept', 'firstRow', `return ${expression}`)(pl, kept, firstRow));
});
