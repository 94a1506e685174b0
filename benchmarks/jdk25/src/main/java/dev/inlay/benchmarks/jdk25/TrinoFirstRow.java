package dev.inlay.benchmarks.jdk25;

import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.reader.ParquetReader;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Prints one value of Trino's first page of lineitem, whose types Trino must be told. */
public final class TrinoFirstRow {
    private TrinoFirstRow() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, Type> columns = new LinkedHashMap<>();
        declare(columns, BigintType.BIGINT, "l_orderkey", "l_partkey", "l_suppkey");
        declare(columns, IntegerType.INTEGER, "l_linenumber");
        declare(columns, DecimalType.createDecimalType(15, 2), "l_quantity", "l_extendedprice", "l_discount", "l_tax");
        declare(columns, DateType.DATE, "l_shipdate", "l_commitdate", "l_receiptdate");
        declare(
                columns,
                VarcharType.VARCHAR,
                "l_returnflag",
                "l_linestatus",
                "l_shipinstruct",
                "l_shipmode",
                "l_comment");
        try (ParquetDataSource source = TrinoFile.source(Path.of(arguments[0]));
                ParquetReader reader = TrinoFile.reader(source, columns, Map.of())) {
            SourcePage page = reader.nextPage();
            System.out.println(BigintType.BIGINT.getLong(page.getPage().getBlock(1), 0));
        }
    }

    private static void declare(Map<String, Type> columns, Type type, String... names) {
        for (String name : names) {
            columns.put(name, type);
        }
    }
}
