package dev.inlay.reader.engine;

import dev.inlay.reader.source.SkippedRows;

/** Where in their file the rows of a batch lie. */
sealed interface RowNumbers {
    FileScan file();

    /** The row number of the batch's row at {@code index}. The indexes of successive calls must ascend. */
    long at(int index);

    /** The rows that a filter has left. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Listed(FileScan file, long[] numbers) implements RowNumbers {
        @Override
        public long at(int index) {
            return numbers[index];
        }
    }

    /** All rows from one on that the source does not skip. There may be billions, so none is listed. */
    final class Run implements RowNumbers {
        private final FileScan file;
        private long nextRow;
        private int nextIndex;

        Run(FileScan file, long firstRow) {
            this.file = file;
            this.nextRow = firstRow;
        }

        @Override
        public FileScan file() {
            return file;
        }

        /** Steps double while they fall short of the row, and halve when they pass it. */
        @Override
        public long at(int index) {
            SkippedRows skipped = file.skipped;
            for (long step = index + 1L - nextIndex; nextIndex <= index; ) {
                long kept = step - skipped.count(nextRow, nextRow + step);
                long missing = index + 1L - nextIndex;
                if (kept < missing || step == missing) {
                    nextRow += step;
                    nextIndex += (int) kept;
                    step = kept == 0 ? 2 * step : Math.max(step, missing - kept);
                } else {
                    step = Math.max(step / 2, missing);
                }
            }
            return nextRow - 1;
        }
    }
}
