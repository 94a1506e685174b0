package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.engines.ColdStart;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** What it costs to get to the first values: in a warm JVM, of a small and a wide file, and in a new one. */
final class OpenJob {
    private static final Table SMALL = Table.LINEITEM.withRows(100);

    /** The value that TPC-H gives l_partkey in the first row, at scale factor 1. */
    private static final long FIRST_PART_KEY = 155_190;

    private OpenJob() {}

    static List<Case> cases(Inputs inputs) {
        Schema wide = Shapes.WIDE.schema();
        Query middleColumn =
                Query.of(wide, wide.field(wide.fields().size() / 2 + 1).name());
        return List.of(
                warm(inputs, "small", SMALL, FileLayout.ZSTD, Query.all(SMALL.schema())),
                warm(inputs, "wide", Shapes.WIDE, FileLayout.BATCHED, middleColumn),
                cold(inputs, "small", SMALL),
                cold(inputs, "large", Table.LINEITEM));
    }

    private static Case warm(Inputs inputs, String name, Table table, FileLayout layout, Query query) {
        List<Contender> contenders = Peers.scanning(inputs.path(table, layout), query);
        return Case.of("open/" + name, 2, () -> inputs.checksum(table, layout, query), contenders)
                .groupedIn("open/" + name);
    }

    private static Case cold(Inputs inputs, String name, Table table) {
        Path file = inputs.path(table, FileLayout.ZSTD);
        Path jars = inputs.scratch("jars");
        Callable<Checksum> prepare = () -> {
            inputs.make(table, FileLayout.ZSTD);
            return new Checksum(1, FIRST_PART_KEY, 0);
        };
        String programs = "dev.inlay.benchmarks.";
        return Case.of(
                "cold/" + name,
                2,
                prepare,
                List.of(
                        Contender.inlay(() -> new ColdStart(programs + "cold.InlayFirstRow", file, jars)),
                        new Contender(
                                "trino",
                                Role.JDK25_PEER,
                                () -> new ColdStart(
                                        programs + "jdk25.TrinoFirstRow",
                                        file,
                                        jars,
                                        "--add-modules=jdk.incubator.vector")),
                        new Contender(
                                "hardwood",
                                Role.JDK25_PEER,
                                () -> new ColdStart(programs + "jdk25.HardwoodFirstRow", file, jars)),
                        Contender.peer(
                                "parquet-java",
                                () -> new ColdStart(programs + "cold.ParquetJavaFirstRow", file, jars))));
    }
}
