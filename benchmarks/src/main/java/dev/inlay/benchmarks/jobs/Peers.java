package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.ParquetJavaReader;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Reader;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The contenders that several jobs share, and those of the {@code jdk25} module, which only its class path holds. */
final class Peers {
    private Peers() {}

    /** Inlay and the peers that take any query. */
    static List<Contender> reading(Path file, Query query) {
        return List.of(
                Contender.inlay(() -> () -> InlayReader.read(file, query)),
                jdk25Reader("trino", "TrinoReader", file, query),
                jdk25Reader("hardwood", "HardwoodReader", file, query),
                Contender.peer("duckdb", () -> DuckDb.read(file, query)));
    }

    /** Those and parquet-java, for a query without a filter. */
    static List<Contender> scanning(Path file, Query query) {
        List<Contender> contenders = new ArrayList<>(reading(file, query));
        contenders.add(Contender.peer("parquet-java", () -> () -> ParquetJavaReader.scan(file, query)));
        return contenders;
    }

    /** Polars, if it is installed and can read the file. */
    static List<Contender> polars(Inputs inputs, Table table, FileLayout layout, Query query) {
        return isReadByPolars(table, layout) ? polars(() -> Polars.read(inputs.path(table, layout), query)) : List.of();
    }

    /** Polars refuses the column order that parquet-java gives floats. */
    static boolean isReadByPolars(Table table, FileLayout layout) {
        boolean floats = table.schema().columns().stream()
                .map(column -> column.type().kind())
                .anyMatch(kind -> kind == Kind.FLOAT || kind == Kind.DOUBLE);
        return !(floats && layout.isByParquetJava());
    }

    /** Polars, if it is installed. */
    static List<Contender> polars(Callable<Operation> setUp) {
        return Polars.isInstalled() ? List.of(Contender.peer(Contender.POLARS, setUp)) : List.of();
    }

    static Contender jdk25Reader(String name, String className, Path file, Query query) {
        return new Contender(
                name, Role.JDK25_PEER, () -> load(className, Reader.class).read(file, query));
    }

    static <T> T load(String className, Class<T> type) throws ReflectiveOperationException {
        return Class.forName("dev.inlay.benchmarks.jdk25." + className)
                .asSubclass(type)
                .getConstructor()
                .newInstance();
    }
}
