package dev.inlay.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroThreadsTest {
    private static final int ROWS = 40_000;
    private static final Schema SCHEMA = new Schema.Parser().parse("""
            {"type": "record", "name": "R", "fields": [
              {"name": "day", "type": {"type": "int", "logicalType": "date"}},
              {"name": "tag", "type": ["null", "string"]}]}""");
    private static final AvroModel<GenericRecord> MODEL = AvroModel.of(SCHEMA);

    @TempDir
    Path folder;

    private static GenericRecord record(Object day, Object tag) {
        GenericRecord record = new GenericData.Record(SCHEMA);
        record.put(0, day);
        record.put(1, tag);
        return record;
    }

    private static List<GenericRecord> records() {
        return new ArrayList<>(IntStream.range(0, ROWS)
                .mapToObj(i -> record(i, i % 3 == 0 ? null : new Utf8("t" + i % 7)))
                .toList());
    }

    private Path write(List<GenericRecord> records, int threads) throws IOException {
        Path file = folder.resolve(threads + ".parquet");
        ParquetWriter.to(file, WriteOptions.defaults().withThreads(threads)).writeAll(MODEL, records);
        return file;
    }

    private static List<GenericRecord> read(Path file, AvroModel<GenericRecord> model) throws IOException {
        try (ParquetReader reader =
                        ParquetReader.open(file, ReadOptions.defaults().withThreads(4));
                Stream<GenericRecord> records = reader.scan().records(model)) {
            return records.toList();
        }
    }

    @Test
    void givesTheSameBytesAndRecordsOnAnyNumberOfThreads() throws IOException {
        List<GenericRecord> records = records();
        Path file = write(records, 4);
        assertThat(Files.mismatch(file, write(records, 1))).isEqualTo(-1);
        assertThat(read(file, MODEL)).isEqualTo(records);
    }

    @Test
    void namesTheRecordThatCannotBeWritten() {
        List<GenericRecord> records = records();
        records.set(30_001, record("today", null));
        assertThatThrownBy(() -> write(records, 4))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Record 30001", "cannot hold a java.lang.String");
    }

    @Test
    void runsTheApplicationsConversionsOnlyOnTheCaller() throws IOException {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AvroModel<GenericRecord> model = MODEL.withConversions(List.of(new TimeConversions.DateConversion() {
            @Override
            public LocalDate fromInt(Integer days, Schema schema, LogicalType type) {
                threads.add(Thread.currentThread());
                return super.fromInt(days, schema, type);
            }
        }));
        assertThat(read(write(records(), 1), model)).hasSize(ROWS);
        assertThat(threads).containsExactly(Thread.currentThread());
        assertThat(model.bind(model.schema(), key -> List.of()).makesPlainData())
                .isFalse();
        assertThat(model.isPlainData(record(1, null))).isFalse();
        assertThat(MODEL.withStandardConversions()
                        .bind(MODEL.schema(), key -> List.of())
                        .makesPlainData())
                .isTrue();
    }

    @Test
    void takesOnlyKnownClassesForPlainData() {
        for (Object value : List.of("a", new Utf8("b"), LocalDate.EPOCH, ByteBuffer.allocate(1))) {
            assertThat(MODEL.isPlainData(record(null, value))).isTrue();
        }
        for (Object value : List.of(CharBuffer.allocate(1), new Utf8() {}, ByteBuffer.allocateDirect(1), List.of())) {
            assertThat(MODEL.isPlainData(record(1, value))).isFalse();
        }
        assertThat(MODEL.isPlainData(new GenericData.Record(SCHEMA) {})).isFalse();
    }
}
