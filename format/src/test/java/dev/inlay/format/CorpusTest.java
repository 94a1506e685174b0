package dev.inlay.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.format.footer.SpelledSchema;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.format.page.PageHeader;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.schema.Column;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StoredField;
import dev.inlay.schema.StoredField.Repetition;
import dev.inlay.schema.StoredSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The metadata of other writers' files agrees with their pages. */
class CorpusTest {
    static Path shared(String name) {
        Path path = Path.of(System.getProperty("inlay.root"))
                .resolveSibling("shared")
                .resolve(name);
        assumeTrue(Files.exists(path), "the shared folder is absent");
        return path;
    }

    @TestFactory
    List<DynamicTest> metadataAgreesWithThePages() throws IOException {
        try (Stream<Path> conformance = Files.walk(shared("conformance/files"));
                Stream<Path> cases = Files.walk(shared("cases/data"), 1)) {
            return Stream.concat(conformance, cases)
                    .filter(path -> path.toString().endsWith(".parquet"))
                    .map(path -> DynamicTest.dynamicTest(path.getFileName().toString(), () -> check(path)))
                    .toList();
        }
    }

    private static void check(Path path) throws IOException {
        byte[] bytes = Files.readAllBytes(path);
        FileMetadata file = Footer.read(InputFile.of(bytes));
        assertThat(Schema.parse(file.schema().toString())).isEqualTo(file.schema());
        StoredSchema stored = SpelledSchema.of(bytes, file);
        assertThat(Schema.parse(stored.toString())).isEqualTo(file.schema());
        List<List<Integer>> levels = new ArrayList<>();
        collectLevels(stored.fields(), 0, 0, levels);
        for (RowGroup group : file.rowGroups()) {
            assertThat(group.chunks())
                    .map(ColumnChunk::column)
                    .map(CorpusTest::levels)
                    .isEqualTo(levels);
            for (ColumnChunk chunk : group.chunks()) {
                checkPages(chunk, bytes, (int) file.footerOffset());
            }
        }
    }

    private static List<Integer> levels(Column column) {
        return List.of(column.maxDefinitionLevel(), column.maxRepetitionLevel());
    }

    /** The levels as the format defines them: by counting along the stored path. */
    private static void collectLevels(
            List<StoredField> fields, int definition, int repetition, List<List<Integer>> out) {
        for (StoredField field : fields) {
            int d = definition + (field.repetition() == Repetition.REQUIRED ? 0 : 1);
            int r = repetition + (field.repetition() == Repetition.REPEATED ? 1 : 0);
            if (field instanceof StoredField.Group group) {
                collectLevels(group.children(), d, r, out);
            } else {
                out.add(List.of(d, r));
            }
        }
    }

    private static void checkPages(ColumnChunk chunk, byte[] bytes, int end) throws IOException {
        List<Long> dataPages = new ArrayList<>();
        long values = 0;
        long at = chunk.offset();
        while (values < chunk.valueCount()) {
            PageHeader page = PageHeader.parse(bytes, (int) at, end - (int) at);
            if (page.type().isData() && page.valueCount() > 0) {
                assertThat(page.encoding().usesDictionary() || !chunk.isFullyDictionaryEncoded())
                        .isTrue();
                values += page.valueCount();
                dataPages.add(at);
            }
            at += page.totalSize();
        }
        assertThat(values).isEqualTo(chunk.valueCount());
        assertThat(at <= chunk.offset() + chunk.compressedSize()
                        || !ThriftColumnChunk.of(chunk).isCopyable())
                .isTrue();

        InputFile file = InputFile.of(bytes);
        OffsetIndex offsets = ChunkIndexes.of(chunk, file).readOffsetIndex();
        if (offsets != null) {
            assertThat(IntStream.range(0, offsets.pageCount()).mapToObj(offsets::offset))
                    .isEqualTo(dataPages);
        }
        ColumnIndex index = ChunkIndexes.of(chunk, file).readColumnIndex();
        if (index != null
                && chunk.statistics().nullCount() >= 0
                && index.page(0).nullCount() >= 0) {
            assertThat(IntStream.range(0, index.pageCount())
                            .mapToLong(page -> index.page(page).nullCount())
                            .sum())
                    .isEqualTo(chunk.statistics().nullCount());
        }
    }
}
