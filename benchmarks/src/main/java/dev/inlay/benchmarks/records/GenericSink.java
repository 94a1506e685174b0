package dev.inlay.benchmarks.records;

import dev.inlay.benchmarks.cases.Checksum;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;

/** Uses every value of the generic form of a {@link Line} or an {@link Order}, and holds on to the last few records. */
public final class GenericSink implements Consumer<GenericRecord> {
    private final GenericRecord[] recent = new GenericRecord[16];
    private long rows;
    private long sum;

    @Override
    public void accept(GenericRecord record) {
        recent[(int) (rows++ & 15)] = record;
        sum += record.get(2) instanceof Long ? line(record) : order(record);
    }

    public Checksum checksum() {
        return new Checksum(rows, sum, 0);
    }

    private static long line(GenericRecord row) {
        long sum = (Long) row.get(0) + (Long) row.get(1) + (Long) row.get(2) + (Integer) row.get(3);
        for (int i = 4; i < 8; i++) {
            sum += ByteBuffer.wrap(((GenericData.Fixed) row.get(i)).bytes()).getLong();
        }
        sum += length(row.get(8)) + length(row.get(9));
        sum += (Integer) row.get(10) + (Integer) row.get(11) + (Integer) row.get(12);
        return sum + length(row.get(13)) + length(row.get(14)) + length(row.get(15));
    }

    private static long order(GenericRecord row) {
        GenericData.Record customer = (GenericData.Record) row.get(2);
        long sum = (Long) row.get(0) + (Long) row.get(1) + (Long) customer.get(0) + length(customer.get(1));
        if (customer.get(2) instanceof GenericData.Record address) {
            sum += length(address.get(0)) + (Integer) address.get(1);
        }
        List<?> items = (List<?>) row.get(3);
        for (int i = 0; i < items.size(); i++) {
            GenericData.Record item = (GenericData.Record) items.get(i);
            sum += length(item.get(0)) + (Integer) item.get(1) + Double.doubleToRawLongBits((Double) item.get(2));
        }
        List<?> tags = (List<?>) row.get(4);
        for (int i = 0; i < tags.size(); i++) {
            sum += length(tags.get(i));
        }
        return sum;
    }

    /** All of the text is ASCII. */
    private static long length(Object text) {
        return text instanceof Utf8 bytes ? bytes.getByteLength() : ((String) text).length();
    }
}
