// Runs each line of standard input on ClickHouse. The arguments are chdb's directory and the database's.
// A reply is a line with the nanoseconds taken and the number of lines that follow, or a line that starts with "!".
const [chdb, database] = process.argv.slice(1);
const session = new (require(chdb).Session)(database);

function reply(sql) {
  const start = process.hrtime.bigint();
  const text = session.query(sql, "TabSeparatedWithNamesAndTypes");
  const nanos = process.hrtime.bigint() - start;
  return `${nanos} ${text.split("\n").length - 1}\n${text}`;
}

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (sql) => {
    try {
      process.stdout.write(reply(sql));
    } catch (failure) {
      process.stdout.write(`! ${failure.message.replaceAll("\n", " ")}\n`);
    }
  })
  .on("close", () => session.close());
