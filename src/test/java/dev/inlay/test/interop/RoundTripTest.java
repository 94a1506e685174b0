package dev.inlay.test.interop;

import static dev.inlay.test.interop.Choices.size;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Inlay reads back what it wrote, bit for bit, whatever the schema, the values and the options on either side. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class RoundTripTest {
    @Tag("kernels")
    @Property(seed = "1", tries = 200)
    void smallTables(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Table table = Table.random(random, RandomSchema.PRIMITIVES, 7, size(random, 3000) - 1);
        check(random, table, RandomWrite.options(random, table));
    }

    @Property(seed = "2", tries = 2)
    void rowGroupsLargeEnoughToBeSharedBetweenThreads(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Table table = Table.random(random, RandomSchema.PRIMITIVES, 3, 150_000);
        check(
                random,
                table,
                RandomWrite.options(random, table)
                        .withPageRows(random.nextInt(1000, 20_000))
                        .withRowGroupRows(1 << 20)
                        .withRowGroupBytes(1 << 27));
    }

    private static void check(Random random, Table table, WriteOptions options) throws IOException {
        long shapes = random.nextLong();
        byte[] file = RandomWrite.write(new Random(shapes), table, options);
        WriteOptions otherThreads = options.withThreads(options.threads() == 1 ? 3 : 1);
        assertThat(Arrays.mismatch(file, RandomWrite.write(new Random(shapes), table, otherThreads)))
                .as("the first byte that depends on the number of threads")
                .isEqualTo(-1);
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(file))) {
            assertThat(reader.schema()).isEqualTo(table.schema());
            assertThat(reader.metadata().keyValues()).isEqualTo(options.metadata());
        }
        RandomScans.check(random, file, table, 5);
    }
}
