package dev.inlay.test.faults;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.record.RecordType;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A row that follows from its id, so that any amount of them can be made and checked without being kept. */
public record Row(long id, long noise, String place, int part) {
    static final Schema SCHEMA = RecordType.of(Row.class).schema();
    private static final int BATCH_ROWS = 4096;
    private static final String[] PLACES =
            IntStream.range(0, 1000).mapToObj(i -> "place " + i).toArray(String[]::new);
    private static final BinaryVector DICTIONARY = BinaryVector.ofStrings(PLACES);

    static Row of(long id) {
        return new Row(id, noise(id), PLACES[place(id)], part(id));
    }

    static Stream<Row> range(long from, long to) {
        return LongStream.range(from, to).mapToObj(Row::of);
    }

    /** Compresses a little, so that the codec is used. */
    private static long noise(long id) {
        return new SplittableRandom(id).nextLong() >>> 16;
    }

    private static int place(long id) {
        return (int) (noise(id) % PLACES.length);
    }

    private static int part(long id) {
        return (int) (id % 3);
    }

    static Batch batch(long from, int count) {
        long[] ids = new long[count];
        long[] noise = new long[count];
        int[] places = new int[count];
        int[] parts = new int[count];
        for (int i = 0; i < count; i++) {
            ids[i] = from + i;
            noise[i] = noise(from + i);
            places[i] = place(from + i);
            parts[i] = part(from + i);
        }
        return Batch.of(
                SCHEMA,
                LongVector.of(ids),
                LongVector.of(noise),
                BinaryVector.ofIds(DICTIONARY, places, count, null),
                IntVector.of(parts));
    }

    static void write(BatchWriter out, long from, long to) throws IOException {
        for (long id = from; id < to; id += BATCH_ROWS) {
            out.write(batch(id, (int) Math.min(BATCH_ROWS, to - id)));
        }
    }

    static void write(WriteTarget target, long from, long to) throws IOException {
        try (BatchWriter out = target.batches(SCHEMA)) {
            write(out, from, to);
            out.commit();
        }
    }

    /** The id, once the other values have proved to be the right ones. */
    long checkedId() {
        if (noise != noise(id) || !place.equals(PLACES[place(id)]) || part != part(id)) {
            throw new AssertionError(this + " was written as " + of(id));
        }
        return id;
    }

    /** Fails unless the scan holds the rows from {@code from} up to {@code to}, in any order. */
    static void verify(Scan scan, long from, long to) throws IOException {
        long missing = LongStream.range(from, to).map(Row::noise).sum();
        long count = 0;
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                long[] ids = batch.longs("id").array();
                long[] noise = batch.longs("noise").array();
                BinaryVector places = batch.binaries("place");
                for (int i = 0; i < batch.rowCount(); i++, count++) {
                    if (noise[i] != noise(ids[i]) || places.length(i) != PLACES[place(ids[i])].length()) {
                        throw new AssertionError("The row with id " + ids[i] + " has changed");
                    }
                    missing -= noise[i];
                }
            }
        }
        if (count != to - from || missing != 0) {
            throw new AssertionError(count + " rows are not those from " + from + " up to " + to);
        }
    }
}
