package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Batch;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A program that puts many threads to work with default options, in the current folder. */
final class Load {
    private static final int SCANNERS = 64;
    private static final int WRITERS = 200;

    private interface Job {
        void run(int index, CountDownLatch allOpen) throws Exception;
    }

    public record Document(int id, String text) {
        static Document of(int id) {
            return new Document(id, Integer.toString(10_000_000 + id).repeat(500));
        }
    }

    private Load() {}

    /** Takes the kind of load, the rows for each thread, and the compression. */
    public static void main(String[] arguments) throws Exception {
        int rows = Integer.parseInt(arguments[1]);
        WriteOptions options = WriteOptions.defaults().withCompression(Compression.parse(arguments[2]));
        switch (arguments[0]) {
            case "scanners" -> scanners(rows, options);
            case "pages" -> pages(rows, options);
            case "writers" -> writers(rows, options);
            case "datasets" -> datasets(rows, options);
            case "documents" -> documents(rows, options);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
        assertThat(MemoryBudget.shared().used()).isZero();
        Leftovers.assertNoThread();
    }

    private static void scanners(int rows, WriteOptions options) throws Exception {
        Path path = Path.of("shared");
        Row.write(ParquetWriter.to(path, options), 0, rows);
        try (ParquetReader file = ParquetReader.open(path)) {
            onThreads(SCANNERS, (index, allOpen) -> {
                arrive(allOpen);
                scan(file.scan(), index, rows);
            });
        }
    }

    /**
     * Pages of a megabyte, as pyarrow makes them, of which only a few scans can hold their share at once. Some threads hold
     * two scans, and some feed a writer.
     */
    private static void pages(int rows, WriteOptions options) throws Exception {
        Path path = Path.of("shared");
        Row.write(ParquetWriter.to(path, options.withPageRows(rows)), 0, rows);
        onThreads(200, (index, allOpen) -> {
            try (ParquetReader file = ParquetReader.open(path)) {
                arrive(allOpen);
                if (index % 20 == 0) {
                    try (BatchReader batches = file.scan().batches();
                            BatchWriter out = ParquetWriter.to(OutputStream.nullOutputStream(), options)
                                    .batches(Row.SCHEMA)) {
                        for (Batch batch : batches) {
                            out.write(batch);
                        }
                        out.commit();
                    }
                } else {
                    try (BatchReader other = file.scan().batches()) {
                        assertThat(index % 4 != 1 || other.next() != null).isTrue();
                        Row.verify(file.scan(), 0, rows);
                    }
                }
            }
        });
    }

    private static void scan(Scan scan, int index, long rows) throws IOException {
        if (index % 8 > 2) {
            Row.verify(scan, 0, rows);
        } else if (index % 8 == 2) {
            long next = 0;
            try (RowCursor cursor = scan.rows()) {
                while (cursor.next() && cursor.getLong(0) == next) {
                    next++;
                }
            }
            assertThat(next).isEqualTo(rows);
        } else {
            try (Stream<Row> records = scan.records(Row.class)) {
                Stream<Row> used = index % 8 == 1 ? records.parallel() : records;
                assertThat(used.mapToLong(Row::checkedId).sum()).isEqualTo(rows * (rows - 1) / 2);
            }
        }
    }

    private static void writers(int rows, WriteOptions options) throws Exception {
        onThreads(WRITERS, (index, allOpen) -> {
            Path path = Path.of("file" + index);
            long from = (long) index * rows;
            if (index % 4 == 0) {
                try (RecordWriter<Row> out = ParquetWriter.to(path, options).records(Row.class)) {
                    arrive(allOpen);
                    for (Iterator<Row> each = Row.range(from, from + rows).iterator(); each.hasNext(); ) {
                        out.write(each.next());
                    }
                    out.commit();
                }
            } else {
                write(ParquetWriter.to(path, options).batches(Row.SCHEMA), from, rows, allOpen);
            }
            try (ParquetReader file = ParquetReader.open(path)) {
                Row.verify(file.scan(), from, from + rows);
            }
        });
    }

    private static void datasets(int rows, WriteOptions options) throws Exception {
        onThreads(WRITERS, (index, allOpen) -> {
            Path path = Path.of("folder" + index);
            DatasetWriter target = DatasetWriter.to(path, options).spillTo(Path.of("."));
            target = index % 3 == 0 ? target : target.partitionBy("part");
            target = index % 3 == 1 ? target : target.sortBy("noise");
            write(target.batches(Row.SCHEMA), 0, rows, allOpen);
            try (Dataset written = Dataset.open(path)) {
                Row.verify(written.scan(), 0, rows);
            }
        });
    }

    /** Rows of 4 KB, of which a batch of the usual size in each thread would not fit. */
    private static void documents(int rows, WriteOptions options) throws Exception {
        onThreads(WRITERS, (index, allOpen) -> {
            Path path = Path.of("file" + index);
            try (RecordWriter<Document> out = ParquetWriter.to(path, options).records(Document.class)) {
                arrive(allOpen);
                for (int id = 0; id < (index == 0 ? 10 * rows : rows); id++) {
                    out.write(Document.of(id));
                }
                out.commit();
            }
        });
        try (ParquetReader file = ParquetReader.open(Path.of("file0"))) {
            onThreads(SCANNERS, (index, allOpen) -> {
                arrive(allOpen);
                try (Stream<Document> records = file.scan().records(Document.class)) {
                    Stream<Document> used = index % 2 == 0 ? records.parallel() : records;
                    assertThat(used.filter(read -> read.equals(Document.of(read.id())))
                                    .count())
                            .isEqualTo(10L * rows);
                }
            });
        }
    }

    private static void write(BatchWriter writer, long from, int rows, CountDownLatch allOpen) throws Exception {
        try (writer) {
            arrive(allOpen);
            Row.write(writer, from, from + rows);
            writer.commit();
        }
    }

    private static void arrive(CountDownLatch allOpen) throws InterruptedException {
        allOpen.countDown();
        allOpen.await();
    }

    private static void onThreads(int count, Job job) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(count);
        CountDownLatch allOpen = new CountDownLatch(count);
        List<Future<?>> results = new ArrayList<>();
        try {
            for (int i = 0; i < count; i++) {
                int index = i;
                results.add(pool.submit(() -> {
                    try {
                        job.run(index, allOpen);
                        return null;
                    } finally {
                        allOpen.countDown();
                    }
                }));
            }
            for (Future<?> result : results) {
                result.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }
}
