package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.records.LineBean;
import dev.inlay.benchmarks.records.OrderBean;
import dev.inlay.benchmarks.records.Summed;
import dev.inlay.writer.ParquetWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads and writes the rows of a {@link RecordsJob} as JavaBeans, beside the same as records. */
record BeansJob<R extends Summed, B extends Summed>(RecordsJob<R> job, Class<B> type, Function<R, B> copy) {
    static List<Case> cases(Inputs inputs) {
        List<BeansJob<?, ?>> jobs = List.of(
                new BeansJob<>(RecordsJob.flat(inputs), LineBean.class, LineBean::of),
                new BeansJob<>(RecordsJob.nested(inputs), OrderBean.class, OrderBean::of));
        List<Case> cases = new ArrayList<>();
        jobs.forEach(job -> cases.add(job.read()));
        jobs.forEach(job -> cases.add(job.write()));
        return cases;
    }

    private Case read() {
        return compare(
                "read",
                Contender.inlay(job.reading(path -> RecordsJob.readAs(type, path))),
                new Contender("records", Role.BASELINE, job.reading(path -> RecordsJob.readAs(job.type(), path))));
    }

    private Case write() {
        return compare(
                "write",
                Contender.inlay(() -> writing(
                        type,
                        new ArrayList<>(job.records().get().stream().map(copy).toList()))),
                new Contender(
                        "records",
                        Role.BASELINE,
                        () -> writing(job.type(), job.records().get())));
    }

    private Case compare(String direction, Contender beans, Contender records) {
        return Case.of("beans/" + direction + "/" + job.name(), 2, job::prepare, List.of(beans, records))
                .groupedIn("beans/" + direction);
    }

    /** The file is judged by what parquet-avro reads from it. */
    private <T> Operation writing(Class<T> written, List<T> objects) {
        Path target = job.inputs().scratch(job.name() + ".parquet");
        return new FileWrite(
                target, () -> ParquetWriter.to(target).writeAll(written, objects), () -> job.readWithAvro(target));
    }
}
