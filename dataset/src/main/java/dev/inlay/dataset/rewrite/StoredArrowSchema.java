package dev.inlay.dataset.rewrite;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.DictionaryKind;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code ARROW:schema}: an IPC message in Base64. Its metadata repeats the footer's other entries, and
 * pyarrow reads that copy in their place.
 */
record StoredArrowSchema(StoredArrowField root, Map<String, String> metadata) {
    static final String KEY = "ARROW:schema";

    /** Precedes a message's length, except in files from before Arrow 0.15. */
    private static final int CONTINUATION = -1;

    /** Returns null if the text is damaged. */
    static @Nullable StoredArrowSchema parse(String text) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text)).order(ByteOrder.LITTLE_ENDIAN);
            Message message = Message.getRootAsMessage(bytes.position(bytes.getInt(0) == CONTINUATION ? 8 : 4));
            return message.headerType() == MessageHeader.Schema
                    ? new Decoder(bytes.capacity()).schema((Schema) message.header(new Schema()))
                    : null;
        } catch (RuntimeException damaged) {
            // FlatBuffers verifies nothing, so a wrong offset may show as any exception.
            return null;
        }
    }

    static String text(@Nullable ByteBuffer bytes) {
        return bytes == null ? "" : StandardCharsets.UTF_8.decode(bytes).toString();
    }

    String text() {
        Encoder encoder = new Encoder();
        FlatBufferBuilder out = encoder.out;
        int schema = Schema.createSchema(
                out, Endianness.Little, encoder.fields(root.children()), encoder.pairs(metadata), 0);
        out.finish(Message.createMessage(out, MetadataVersion.V5, MessageHeader.Schema, schema, 0, 0));
        byte[] message = out.sizedByteArray();
        int padded = (message.length + 7) & -8;
        ByteBuffer framed = ByteBuffer.allocate(8 + padded).order(ByteOrder.LITTLE_ENDIAN);
        return Base64.getEncoder()
                .encodeToString(
                        framed.putInt(CONTINUATION).putInt(padded).put(message).array());
    }

    /** Offsets may lead to one table many times, or in a circle, so the work is limited by the message's size. */
    private static final class Decoder {
        private static final int BYTES_PER_TABLE = 16;
        private static final int MOST_SHARING = 16;

        private long bytesLeft;

        Decoder(int size) {
            bytesLeft = (long) MOST_SHARING * size;
        }

        StoredArrowSchema schema(Schema schema) {
            return new StoredArrowSchema(
                    StoredArrowField.struct("", fields(schema.fieldsLength(), schema::fields, 0)),
                    pairs(schema.customMetadataLength(), schema::customMetadata));
        }

        private List<StoredArrowField> fields(int count, IntFunction<Field> fieldAt, int depth) {
            if (depth > dev.inlay.schema.Schema.MAX_DEPTH) {
                throw new IllegalArgumentException("The fields nest too deeply");
            }
            List<StoredArrowField> fields = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                Field field = fieldAt.apply(i);
                StoredArrowType type = StoredArrowType.read(field);
                charge(Objects.requireNonNullElse(type.zone(), ""));
                fields.add(new StoredArrowField(
                        charge(text(field.nameAsByteBuffer())),
                        field.nullable(),
                        type,
                        categories(field.dictionary()),
                        fields(field.childrenLength(), field::children, depth + 1),
                        pairs(field.customMetadataLength(), field::customMetadata)));
            }
            return fields;
        }

        private static StoredArrowField.@Nullable Categories categories(@Nullable DictionaryEncoding dictionary) {
            if (dictionary == null) {
                return null;
            }
            Int index = dictionary.indexType();
            return new StoredArrowField.Categories(
                    index == null ? StoredArrowType.INT32 : StoredArrowType.read(index), dictionary.isOrdered());
        }

        private Map<String, String> pairs(int count, IntFunction<KeyValue> pairAt) {
            Map<String, String> pairs = new LinkedHashMap<>();
            for (int i = 0; i < count; i++) {
                KeyValue pair = pairAt.apply(i);
                pairs.put(charge(text(pair.keyAsByteBuffer())), charge(text(pair.valueAsByteBuffer())));
            }
            return pairs;
        }

        private String charge(String text) {
            bytesLeft -= BYTES_PER_TABLE + text.length();
            if (bytesLeft < 0) {
                throw new IllegalArgumentException("The schema is larger than its bytes can hold");
            }
            return text;
        }
    }

    private static final class Encoder {
        final FlatBufferBuilder out = new FlatBufferBuilder();
        private long dictionaries;

        int fields(List<StoredArrowField> fields) {
            return Field.createChildrenVector(
                    out, fields.stream().mapToInt(this::field).toArray());
        }

        private int field(StoredArrowField field) {
            StoredArrowField.Categories categories = field.dictionary();
            int dictionary = categories == null
                    ? 0
                    : DictionaryEncoding.createDictionaryEncoding(
                            out,
                            dictionaries++,
                            categories.index().write(out),
                            categories.ordered(),
                            DictionaryKind.DenseArray);
            return Field.createField(
                    out,
                    out.createString(field.name()),
                    field.nullable(),
                    field.type().id(),
                    field.type().write(out),
                    dictionary,
                    fields(field.children()),
                    pairs(field.metadata()));
        }

        int pairs(Map<String, String> pairs) {
            int[] offsets = pairs.entrySet().stream()
                    .mapToInt(pair -> KeyValue.createKeyValue(
                            out, out.createString(pair.getKey()), out.createString(pair.getValue())))
                    .toArray();
            return offsets.length == 0 ? 0 : Field.createCustomMetadataVector(out, offsets);
        }
    }
}
