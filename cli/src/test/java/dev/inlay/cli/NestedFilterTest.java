package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NestedFilterTest {
    public record Order(long id, String name, List<String> tags, Map<String, Long> counts) {}

    @Test
    void whereTakesPatternsPairsListsAndMaps(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("orders.parquet");
        ParquetWriter.to(file)
                .writeAll(
                        Order.class,
                        List.of(
                                new Order(1, "Ärger", List.of("a", "b"), Map.of("k", 2L)),
                                new Order(2, "ärmel", List.of("b"), Map.of("k", 1L)),
                                new Order(3, "arm", List.of(), Map.of())));
        String filter = "name ILIKE 'är%e_' AND 'b' = ANY(tags) AND counts['k'] > id";
        assertThat(inlay("cat", "--format", "csv", "--columns", "id", "--where", filter, file)
                        .succeeded()
                        .lines())
                .containsExactly("id", "1");
        assertThat(inlay("count", "--where", "(" + filter + ") IS NOT TRUE", file)
                        .succeeded())
                .isEqualTo("2\n");
        assertThat(inlay("explain", "--where", filter, file).succeeded()).contains("name, tags, counts, id");
    }
}
