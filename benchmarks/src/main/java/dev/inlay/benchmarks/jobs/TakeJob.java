package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.RowTaker;
import dev.inlay.benchmarks.engines.RowTakers;
import dev.inlay.benchmarks.tables.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/** Takes ten random rows of lineitem, other ones in each run. Each engine has the file that suits it open already. */
final class TakeJob {
    private static final Table TABLE = Table.LINEITEM;
    private static final Query ALL_COLUMNS = Query.all(TABLE.schema());
    private static final int ROWS = 10;

    private TakeJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Contender> contenders = new ArrayList<>(List.of(
                Contender.inlay(taking(inputs, FileLayout.FAST, RowTakers::inlay)),
                jdk25("trino", "TrinoRowTaker", inputs, FileLayout.ZSTD),
                jdk25("hardwood", "HardwoodRowTaker", inputs, FileLayout.DUCKDB),
                Contender.peer("duckdb", taking(inputs, FileLayout.DUCKDB, RowTakers::duckDb)),
                Contender.peer("parquet-java", taking(inputs, FileLayout.ZSTD, RowTakers::parquetJava))));
        contenders.addAll(Peers.polars(taking(inputs, FileLayout.POLARS, RowTakers::polars)));
        return List.of(Case.of("take/lineitem", 2, () -> prepare(inputs), contenders));
    }

    private static Checksum prepare(Inputs inputs) throws Exception {
        for (FileLayout layout : List.of(FileLayout.FAST, FileLayout.ZSTD, FileLayout.DUCKDB)) {
            inputs.make(TABLE, layout);
        }
        if (Polars.isInstalled()) {
            inputs.make(TABLE, FileLayout.POLARS);
        }
        return new Checksum(ROWS, 0, 0);
    }

    private static Contender jdk25(String name, String className, Inputs inputs, FileLayout layout) {
        RowTaker.Opener engine =
                (file, query) -> Peers.load(className, RowTaker.Opener.class).open(file, query);
        return new Contender(name, Role.JDK25_PEER, taking(inputs, layout, engine));
    }

    private static Callable<Operation> taking(Inputs inputs, FileLayout layout, RowTaker.Opener engine) {
        return () -> new Taking(inputs, engine.open(inputs.path(TABLE, layout), ALL_COLUMNS));
    }

    /** All engines draw the same rows in turn. The last row is left out, since parquet-java needs one after it. */
    private static final class Taking implements Operation {
        private final Inputs inputs;
        private final RowTaker taker;
        private final Random random = new Random(1);
        private long[] rows = {};

        Taking(Inputs inputs, RowTaker taker) {
            this.inputs = inputs;
            this.taker = taker;
        }

        @Override
        public void reset() {
            rows = random.longs(0, TABLE.rows() - 1)
                    .distinct()
                    .limit(ROWS)
                    .sorted()
                    .toArray();
        }

        @Override
        public Checksum run() throws Exception {
            return taker.take(rows);
        }

        /** The rows differ from run to run, so the outcome is how far the sums are from DuckDB's for the same rows. */
        @Override
        public Checksum outcome(Checksum returned) throws Exception {
            RowTaker judge = RowTakers.duckDb(inputs.path(TABLE, FileLayout.DUCKDB), ALL_COLUMNS);
            try {
                Checksum right = judge.take(rows);
                return new Checksum(
                        returned.rows(), returned.integers() - right.integers(), returned.reals() - right.reals());
            } finally {
                judge.close();
            }
        }

        @Override
        public void close() throws Exception {
            taker.close();
        }
    }
}
