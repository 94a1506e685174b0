package dev.inlay.writer.sort;

import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Keys that interleave the bits of several columns. A value counts by its rank in a sample of all rows, so every column
 * has an equal say whatever its type, range or skew.
 */
final class ZOrder implements Function<Batch, RowKeys> {
    private static final int RANK_BITS = 12;
    private static final int SAMPLE_ROWS = 1 << RANK_BITS;

    /** Values that are alike up to here have one rank. */
    private static final int MAX_SAMPLED_BYTES = 128;

    private final List<KeyColumn> columns;
    private final byte[][][] sample;
    private final SplittableRandom random = new SplittableRandom(0);
    private final long[][] words;
    private long seen;

    /** Goes through the rows once, to sample them. */
    ZOrder(List<KeyColumn> columns, BatchSource rows) throws IOException {
        this.columns = columns;
        this.sample = new byte[columns.size()][SAMPLE_ROWS][];
        this.words = new long[columns.size()][];
        rows.forEachBatch(this::sample);
        for (int column = 0; column < sample.length; column++) {
            TreeSet<byte[]> distinct = new TreeSet<>(Arrays::compareUnsigned);
            distinct.addAll(Arrays.asList(sample[column]).subList(0, (int) Math.min(seen, SAMPLE_ROWS)));
            sample[column] = distinct.toArray(new byte[0][]);
            words[column] = distinct.stream()
                    .mapToLong(key -> (long) RowKeys.LONG.get(Arrays.copyOf(key, Long.BYTES), 0))
                    .toArray();
        }
    }

    private void sample(Batch batch) {
        List<RowKeys> keys = new ArrayList<>();
        for (int row = 0; row < batch.rowCount(); row++, seen++) {
            long slot = seen < SAMPLE_ROWS ? seen : random.nextLong(seen + 1);
            for (int column = 0; slot < SAMPLE_ROWS && column < sample.length; column++) {
                if (keys.size() == column) {
                    keys.add(KeyColumn.encode(columns.subList(column, column + 1), batch));
                }
                RowKeys of = keys.get(column);
                int end = of.start(row) + Math.min(of.length(row), MAX_SAMPLED_BYTES);
                sample[column][(int) slot] = Arrays.copyOfRange(of.data, of.start(row), end);
            }
        }
    }

    @Override
    public RowKeys apply(Batch batch) {
        int count = columns.size();
        int width = (count * RANK_BITS + 7) / 8;
        RowKeys mixed = new RowKeys(batch.rowCount(), width);
        for (int column = 0; column < count; column++) {
            RowKeys keys = KeyColumn.encode(columns.subList(column, column + 1), batch);
            for (int row = 0; row < batch.rowCount(); row++) {
                int rank = (rank(column, keys, row) << RANK_BITS) / sample[column].length;
                for (int bit = RANK_BITS - 1, at = column; bit >= 0; bit--, at += count) {
                    mixed.data[row * width + (at >>> 3)] |= (byte) ((rank >>> bit & 1) << (7 - (at & 7)));
                }
            }
        }
        return mixed;
    }

    /** The position of the last sampled value that is not above the row's; 0 if all are. */
    private int rank(int column, RowKeys keys, int row) {
        long word = keys.word(row, 0);
        int low = 0;
        for (int high = sample[column].length; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            int order = Long.compareUnsigned(word, words[column][middle]);
            if (order == 0) {
                byte[] bound = sample[column][middle];
                order = Arrays.compareUnsigned(keys.data, keys.start(row), keys.start(row + 1), bound, 0, bound.length);
            }
            low = order < 0 ? low : middle;
            high = order < 0 ? middle : high;
        }
        return low;
    }
}
