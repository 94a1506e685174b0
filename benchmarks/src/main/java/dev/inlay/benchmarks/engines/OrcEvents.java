package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/** The events as ORC with ZSTD 3, read in vectors, without the unused column, and skipping by ORC's row indexes. */
public final class OrcEvents {
    private static final String SCHEMA = "struct<id:bigint,score:double,event_date:date,category:string>";

    private final Configuration settings = new Configuration(false);

    /** The raw one, which neither writes nor checks Hadoop's checksum files. */
    private final FileSystem disk = new RawLocalFileSystem();

    public OrcEvents() throws IOException {
        disk.initialize(URI.create("file:///"), settings);
    }

    public void write(Table events, Path file) throws IOException {
        TypeDescription schema = TypeDescription.fromString(SCHEMA);
        OrcFile.WriterOptions options = OrcFile.writerOptions(settings)
                .fileSystem(disk)
                .setSchema(schema)
                .compress(CompressionKind.ZSTD);
        try (Writer out = OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toUri()), options)) {
            for (Batch batch : events) {
                VectorizedRowBatch rows = schema.createRowBatch(batch.rowCount());
                for (int i = 0; i < batch.rowCount(); i++) {
                    byte[] category = batch.binaries(3).bytes(i);
                    ((LongColumnVector) rows.cols[0]).vector[i] = batch.longs(0).get(i);
                    ((DoubleColumnVector) rows.cols[1]).vector[i] =
                            batch.doubles(1).get(i);
                    ((LongColumnVector) rows.cols[2]).vector[i] = batch.ints(2).get(i);
                    ((BytesColumnVector) rows.cols[3]).setRef(i, category, 0, category.length);
                }
                rows.size = batch.rowCount();
                out.addRowBatch(rows);
            }
        }
    }

    public Checksum read(Path file, EventQuery query) throws IOException {
        SearchArgument filter = SearchArgumentFactory.newBuilder(settings)
                .startAnd()
                .between(
                        "event_date",
                        PredicateLeaf.Type.DATE,
                        java.sql.Date.valueOf(query.first()),
                        java.sql.Date.valueOf(query.last()))
                .equals("category", PredicateLeaf.Type.STRING, query.category())
                .end()
                .build();
        try (Reader reader = OrcFile.createReader(
                        new org.apache.hadoop.fs.Path(file.toUri()),
                        OrcFile.readerOptions(settings).filesystem(disk));
                RecordReader batches = reader.rows(reader.options()
                        .include(new boolean[] {true, false, true, true, true})
                        .searchArgument(filter, new String[0]))) {
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            long rows = 0;
            double sum = 0;
            while (batches.nextBatch(batch)) {
                Checksum part = matches(batch, query);
                rows += part.rows();
                sum += part.reals();
            }
            return new Checksum(rows, 0, sum);
        }
    }

    private static Checksum matches(VectorizedRowBatch batch, EventQuery query) {
        byte[] category = query.categoryBytes();
        long first = query.first().toEpochDay();
        long last = query.last().toEpochDay();
        DoubleColumnVector scores = (DoubleColumnVector) batch.cols[1];
        LongColumnVector days = (LongColumnVector) batch.cols[2];
        BytesColumnVector texts = (BytesColumnVector) batch.cols[3];
        long rows = 0;
        double sum = 0;
        for (int i = 0; i < batch.size; i++) {
            long day = days.vector[days.isRepeating ? 0 : i];
            int text = texts.isRepeating ? 0 : i;
            int start = texts.start[text];
            if (texts.length[text] == category.length
                    && day >= first
                    && day <= last
                    && Arrays.equals(
                            texts.vector[text], start, start + category.length, category, 0, category.length)) {
                rows++;
                sum += scores.vector[scores.isRepeating ? 0 : i];
            }
        }
        return new Checksum(rows, 0, sum);
    }
}
