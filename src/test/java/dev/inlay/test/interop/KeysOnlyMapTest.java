package dev.inlay.test.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A map that stores only keys has a value in the schema, but no chunk for it. */
final class KeysOnlyMapTest {
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message m {
              required int64 id;
              optional group outer {
                optional group routes (MAP) {
                  repeated group key_value {
                    required group key (LIST) { repeated group list { required int32 element; } }
                  }
                }
              }
            }""");

    record Id(long id) {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itsNullsAreFoundByItsKeysHoweverDeepThoseNest(boolean pruning, @TempDir Path folder) throws IOException {
        Path path = folder.resolve("routes.parquet");
        try (ParquetWriter<Group> out =
                ParquetJava.writer(path).withType(SCHEMA).build()) {
            out.write(new SimpleGroup(SCHEMA).append("id", 0L));
            Group withoutMap = new SimpleGroup(SCHEMA).append("id", 1L);
            withoutMap.addGroup("outer");
            out.write(withoutMap);
            Group withMap = new SimpleGroup(SCHEMA).append("id", 2L);
            withMap.addGroup("outer")
                    .addGroup("routes")
                    .addGroup("key_value")
                    .addGroup("key")
                    .addGroup("list")
                    .add("element", 7);
            out.write(withMap);
        }

        try (ParquetReader file =
                ParquetReader.open(path, ReadOptions.defaults().withPruning(pruning))) {
            assertThat(file.scan().where("\"outer\" IS NULL").records(Id.class).map(Id::id))
                    .containsExactly(0L);
            assertThat(file.scan()
                            .where("\"outer\".routes IS NULL")
                            .records(Id.class)
                            .map(Id::id))
                    .containsExactly(0L, 1L);
            assertThat(file.scan().where("\"outer\".routes IS NOT NULL").count())
                    .isEqualTo(1);
        }
    }
}
