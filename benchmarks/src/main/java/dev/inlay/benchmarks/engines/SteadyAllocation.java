package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.dataset.Dataset;
import dev.inlay.reader.BatchReader;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * A scan of Inlay's batches that measures the bytes which all threads allocate for each value, null or not, between a
 * quarter and three quarters of the rows. A scan's pools of buffers still grow in the middle of a small
 * file, so it reads the file {@link #COPIES} times over, as one dataset; opening the later copies counts.
 */
public final class SteadyAllocation implements Operation {
    public static final int COPIES = 10;

    private final Path folder;
    private final long rows;
    private double bytesPerValue;

    /** @param folder where to keep links to the file, until closed */
    public SteadyAllocation(Path file, long rowsOfFile, Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.rows = COPIES * rowsOfFile;
        for (int i = 0; i < COPIES; i++) {
            Files.createLink(folder.resolve(i + ".parquet"), file);
        }
    }

    @Override
    public Checksum run() throws IOException, JMException {
        Tally tally = new Tally();
        long seen = 0;
        long values = 0;
        long before = -1;
        bytesPerValue = Double.NaN;
        try (Dataset copies = Dataset.open(folder);
                BatchReader batches = copies.scan().batches()) {
            for (Batch batch : batches) {
                tally.start(batch.rowCount());
                for (int i = 0; i < batch.columnCount(); i++) {
                    InlayReader.add(tally, batch.schema().field(i).type(), batch.column(i));
                }
                seen += batch.rowCount();
                if (before < 0 && seen >= rows / 4) {
                    before = allocated();
                    values = tally.slotCount();
                } else if (Double.isNaN(bytesPerValue) && seen >= rows / 4 * 3) {
                    bytesPerValue = (double) (allocated() - before) / (tally.slotCount() - values);
                }
            }
        }
        return tally.checksum();
    }

    /** By name, since the method came only with an update of JDK 17. It counts threads that have ended too. */
    private static long allocated() throws JMException {
        return (Long) ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
    }

    @Override
    public double figure() {
        return bytesPerValue;
    }

    @Override
    public void close() throws IOException {
        FolderWrite.delete(folder);
    }
}
