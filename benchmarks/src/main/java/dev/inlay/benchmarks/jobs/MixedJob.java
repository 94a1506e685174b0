package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Scans every shape in each run, from a JVM's start, so that the JIT sees all types at once, as in an application. */
final class MixedJob {
    private static final List<Table> TABLES =
            Stream.concat(Shapes.FLAT.stream(), Shapes.NESTED.stream()).toList();

    private MixedJob() {}

    static List<Case> cases(Inputs inputs) {
        List<List<Contender>> byTable = TABLES.stream()
                .map(table -> Peers.scanning(inputs.path(table, FileLayout.of(table)), Query.all(table.schema())))
                .toList();
        List<Contender> contenders = IntStream.range(0, byTable.get(0).size())
                .mapToObj(i -> inTurn(byTable.stream().map(all -> all.get(i)).toList()))
                .toList();
        Callable<Checksum> prepare = () -> {
            List<Checksum> sums = new ArrayList<>();
            for (Table table : TABLES) {
                sums.add(inputs.checksum(table, FileLayout.of(table), Query.all(table.schema())));
            }
            return Checksum.sum(sums);
        };
        return List.of(
                Case.of("mixed/shapes", 1, prepare, contenders), Case.of("mixed/shapes", 2, prepare, contenders));
    }

    private static Contender inTurn(List<Contender> parts) {
        return new Contender(parts.get(0).name(), parts.get(0).role(), () -> {
            List<Operation> scans = new ArrayList<>();
            for (Contender part : parts) {
                scans.add(part.setUp().call());
            }
            return new Sequence(scans);
        });
    }

    private static final class Sequence implements Operation {
        private final List<Operation> scans;
        private final List<Checksum> sums = new ArrayList<>();

        Sequence(List<Operation> scans) {
            this.scans = scans;
        }

        @Override
        public Checksum run() throws Exception {
            sums.clear();
            for (Operation scan : scans) {
                sums.add(scan.run());
            }
            return Checksum.NONE;
        }

        @Override
        public Checksum outcome(Checksum returned) throws Exception {
            List<Checksum> outcomes = new ArrayList<>();
            for (int i = 0; i < scans.size(); i++) {
                outcomes.add(scans.get(i).outcome(sums.get(i)));
            }
            return Checksum.sum(outcomes);
        }

        @Override
        public void close() throws Exception {
            for (Operation scan : scans) {
                scan.close();
            }
        }
    }
}
