package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Condition.Equal;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Schema;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** Opens a file and reads the rows that pass a filter, on two cores. */
final class FilterJob {
    private static final Schema LINEITEM = Table.LINEITEM.schema();
    private static final Schema SAMPLES = Table.SAMPLES.schema();

    static final Query Q6 = Query.of(LINEITEM, "l_extendedprice", "l_discount")
            .multiplied()
            .where(
                    new Between(
                            LINEITEM.field("l_shipdate"),
                            LocalDate.of(1994, 1, 1).toEpochDay(),
                            LocalDate.of(1994, 12, 31).toEpochDay()),
                    new Between(LINEITEM.field("l_discount"), 5, 7),
                    new Between(LINEITEM.field("l_quantity"), 0, 2399));

    /** An order in the middle of the file. */
    static final Query LOOKUP =
            Query.all(LINEITEM).where(new Between(LINEITEM.field("l_orderkey"), 1_500_001, 1_500_001));

    /** Another, four fifths into one of DuckDB's row groups, where the first is one fifth into it. */
    private static final Query LATE_KEY =
            Query.all(LINEITEM).where(new Between(LINEITEM.field("l_orderkey"), 1_573_153, 1_573_153));

    /** A seventh of the rows, by a column with a dictionary. */
    static final Query SHIP_MODE =
            Query.of(LINEITEM, "l_orderkey", "l_extendedprice").where(new Equal(LINEITEM.field("l_shipmode"), "AIR"));

    /** A few hundred rows, by a column with too many values for a dictionary. */
    private static final Query COMMENT = Query.of(LINEITEM, "l_orderkey", "l_extendedprice")
            .where(new Equal(LINEITEM.field("l_comment"), " furiously "));

    /** Tokens are even, and this one is within the bounds of every page. */
    private static final Query ABSENT = Query.all(SAMPLES).where(new Between(SAMPLES.field("token"), 12_345, 12_345));

    private FilterJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (FileLayout layout : List.of(FileLayout.ZSTD, FileLayout.DUCKDB)) {
            cases.add(filter(inputs, "q6", Table.LINEITEM, layout, Q6));
            cases.add(filter(inputs, "lookup", Table.LINEITEM, layout, LOOKUP));
            cases.add(filter(inputs, "shipmode", Table.LINEITEM, layout, SHIP_MODE));
            cases.add(filter(inputs, "comment", Table.LINEITEM, layout, COMMENT));
        }
        cases.add(filter(inputs, "latekey", Table.LINEITEM, FileLayout.DUCKDB, LATE_KEY));
        cases.add(filter(inputs, "absent", Table.SAMPLES, FileLayout.BLOOM, ABSENT));
        return cases;
    }

    private static Case filter(Inputs inputs, String name, Table table, FileLayout layout, Query query) {
        Path file = inputs.path(table, layout);
        List<Contender> contenders = new ArrayList<>(Peers.reading(file, query));
        contenders.addAll(Peers.polars(inputs, table, layout, query));
        if (!query.select().equals(table.schema().fields())) {
            // Where nothing can be pruned, a loop over Hardwood's arrays may beat its own filter.
            contenders.add(Peers.jdk25Reader("hardwood-loop", "HardwoodReader$Loop", file, query));
        }
        return Case.of("filter/" + name + "/" + layout, 2, () -> inputs.checksum(table, layout, query), contenders);
    }
}
