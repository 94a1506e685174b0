package dev.inlay.reader.column;

import dev.inlay.vector.Bitmaps;

/** Where selected rows find their values when nulls take no room. */
final class Ranks {
    private Ranks() {}

    /**
     * For the ascending {@code rows}, appends their bits of {@code validity} to {@code out} from bit {@code offset}, and
     * lists how many values precede each one that is not null. Returns the length of that list. It may overwrite
     * {@code rows}, and from offset 0, {@code out} may be {@code validity}.
     */
    static int select(long[] validity, int[] rows, int count, long[] out, int offset, int[] ranks) {
        int found = 0;
        int wordIndex = 0;
        long word = validity[0];
        int before = 0;
        for (int done = 0; done < count; done += 64) {
            int step = Math.min(64, count - done);
            long bits = 0;
            for (int i = 0; i < step; i++) {
                int row = rows[done + i];
                while (wordIndex < row >>> 6) {
                    before += Long.bitCount(word);
                    word = validity[++wordIndex];
                }
                long present = (word >>> row) & 1;
                bits |= present << i;
                ranks[found] = before + Long.bitCount(word & ~(-1L << row));
                found += (int) present;
            }
            Bitmaps.put(out, offset + done, bits, step);
        }
        return found;
    }
}
