package dev.inlay.test.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.avro.AvroModel;
import dev.inlay.reader.ParquetReader;
import dev.inlay.test.records.Jdk;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.compiler.specific.SpecificCompiler;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Classes that Avro's own compiler generates, once for each of two sets of its options. */
class GeneratedClassesTest {
    private static final String ORDER = """
            {'type':'record','name':'Order','namespace':'SPACE','fields':[
              {'name':'id','type':'long'},
              {'name':'placed','type':{'type':'long','logicalType':'timestamp-micros'}},
              {'name':'due','type':['null',{'type':'int','logicalType':'date'}]},
              {'name':'total','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}},
              {'name':'key','type':{'type':'string','logicalType':'uuid'}},
              {'name':'link','type':{'type':'string','java-class':'java.net.URI'}},
              {'name':'state','type':{'type':'enum','name':'State','symbols':['NEW','default']},'default':'default'},
              {'name':'hash','type':{'type':'fixed','name':'Hash','size':2}},
              {'name':'items','type':{'type':'array','items':{'type':'record','name':'Item','fields':[
                {'name':'sku','type':'string'}]}},'default':[{'sku':'gift'}]},
              {'name':'notes','type':{'type':'map','values':'string'}},
              {'name':'extra','type':['null','Item','State','Hash','string']}]}
            """;

    private static final String SAMPLES = """
            package SPACE;
            import java.time.*;
            import java.util.*;
            public class Samples implements java.util.function.Supplier<List<Order>> {
                public List<Order> get() {
                    List<Order> all = new ArrayList<>();
                    for (Object extra : new Object[] {null, new Item("x"), State.default$, new Hash(new byte[2]), "text"}) {
                        all.add(new Order((long) all.size(), Instant.ofEpochSecond(-5, 1000),
                                extra == null ? null : LocalDate.of(2026, 2, 3), TOTAL, new UUID(1, 2),
                                java.net.URI.create("urn:a"), State.values()[all.size() % 2], new Hash(new byte[] {1, 2}),
                                List.of(new Item("a"), new Item("é")), Map.of("k", "v"), extra));
                    }
                    return all;
                }
            }
            """;

    @TempDir
    static Path folder;

    private static URLClassLoader loader;

    @BeforeAll
    static void generate() throws IOException {
        for (String space : List.of("plain", "rich")) {
            boolean rich = space.equals("rich");
            SpecificCompiler compiler = new SpecificCompiler(RandomAvro.parse(ORDER.replace("SPACE", space)));
            compiler.setStringType(rich ? GenericData.StringType.String : GenericData.StringType.CharSequence);
            compiler.setEnableDecimalLogicalType(rich);
            compiler.setOutputCharacterEncoding("UTF-8");
            compiler.compileToDestination(null, folder.toFile());
            String total = rich ? "new java.math.BigDecimal(\"-0.01\")" : "java.nio.ByteBuffer.wrap(new byte[] {-1})";
            Files.writeString(
                    folder.resolve(space + "/Samples.java"),
                    SAMPLES.replace("SPACE", space).replace("TOTAL", total));
        }
        try (Stream<Path> files = Files.walk(folder)) {
            Jdk.javac(
                    List.of("-cp", System.getProperty("java.class.path")),
                    files.filter(Files::isRegularFile).toList());
        }
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, GeneratedClassesTest.class.getClassLoader());
    }

    @AfterAll
    static void close() throws IOException {
        loader.close();
    }

    @SuppressWarnings("unchecked")
    private static List<SpecificRecordBase> samples(String space) throws ReflectiveOperationException {
        return ((Supplier<List<SpecificRecordBase>>)
                        loader.loadClass(space + ".Samples").getConstructor().newInstance())
                .get();
    }

    @SuppressWarnings("unchecked")
    private static AvroModel<SpecificRecordBase> model(String space) throws ClassNotFoundException {
        return AvroModel.of((Class<SpecificRecordBase>) loader.loadClass(space + ".Order"));
    }

    private static void assertSame(List<SpecificRecordBase> read, List<SpecificRecordBase> written) {
        assertThat(read)
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> a.toString().contentEquals(b), CharSequence.class)
                .ignoringFields("notes")
                .isEqualTo(written);
        assertThat(read).hasToString(written.toString());
        for (int i = 0; i < read.size(); i++) {
            for (String field : List.of("placed", "total", "key", "link", "state", "hash", "extra")) {
                Object value = written.get(i).get(field);
                if (value != null && !(value instanceof String)) {
                    assertThat(read.get(i).get(field)).hasSameClassAs(value);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "rich"})
    void generatedObjectsGoBothWaysAndThroughParquetAvro(String space) throws Exception {
        List<SpecificRecordBase> orders = samples(space);
        Path file = folder.resolve(space + ".parquet");
        ParquetWriter.to(file).writeAll(model(space), orders);
        assertSame(ParquetReader.readAll(file, model(space)), orders);

        List<GenericRecord> generic = ParquetAvro.read(file, GenericData.get());
        assertThat(generic.get(1).get("state")).hasToString("default");
        assertThat(generic.get(1).get("placed")).isEqualTo(-4_999_999L);
        assertThat(ParquetReader.readAll(file, AvroModel.ofFileSchema()))
                .isEqualTo(generic)
                .hasOnlyElementsOfType(GenericData.Record.class);
        Path theirs = ParquetAvro.write(folder.resolve(space + "-theirs.parquet"), generic, Map.of());
        assertSame(ParquetReader.readAll(theirs, model(space)), orders);
    }

    @Test
    void defaultsAreObjectsOfTheGeneratedClassesAndEachRecordHasItsOwn() throws Exception {
        Path file = folder.resolve("defaults.parquet");
        ParquetWriter.to(file).writeAll(model("rich"), samples("rich"));
        try (ParquetReader reader = ParquetReader.open(file)) {
            List<SpecificRecordBase> read = reader.scan()
                    .select("id", "placed", "due", "total", "key", "link", "hash", "notes", "extra")
                    .toList(model("rich"));

            assertThat(read.get(0).get("state"))
                    .isInstanceOf(loader.loadClass("rich.State"))
                    .hasToString("default$");
            Object gift = ((List<?>) read.get(0).get("items")).get(0);
            Object next = ((List<?>) read.get(1).get("items")).get(0);
            assertThat(gift)
                    .isInstanceOf(loader.loadClass("rich.Item"))
                    .isEqualTo(next)
                    .isNotSameAs(next);
        }
    }
}
