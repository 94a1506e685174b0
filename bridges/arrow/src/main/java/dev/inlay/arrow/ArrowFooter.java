package dev.inlay.arrow;

import dev.inlay.SchemaException;
import dev.inlay.dataset.rewrite.FooterMerge;
import dev.inlay.dataset.rewrite.FooterSummary;
import dev.inlay.reader.Scan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Arrow's own schema in a footer, which has what Parquet's types cannot tell. */
final class ArrowFooter {
    private static final String KEY = "ARROW:schema";

    private ArrowFooter() {}

    /** The schema of a scan's rows, as its files describe them. */
    static Schema read(Scan scan) throws IOException {
        List<FooterSummary> files = new ArrayList<>();
        scan.forEachFooter(footer -> files.add(FooterSummary.of(footer)));
        FooterMerge.checkSameUnits(files, scan.schema());
        Map<String, String> metadata = new LinkedHashMap<>();
        FooterMerge merge = FooterMerge.of(files, scan.schema(), true);
        merge.keyValues(scan.schema())
                .forEach((key, value) -> metadata.put(key, Objects.requireNonNullElse(value, "")));
        // Only a schema that the merge has understood is parsed here, as Arrow's parser trusts what it is given.
        String text = metadata.remove(KEY);
        List<Field> stored = text != null && merge.hasArrowSchema() ? storedFields(text) : List.of();
        return new Schema(refine(ArrowFields.of(scan.schema()).getFields(), stored), metadata);
    }

    private static List<Field> storedFields(String text) throws IOException {
        try (ReadChannel in = new ReadChannel(
                Channels.newChannel(new ByteArrayInputStream(Base64.getDecoder().decode(text))))) {
            return MessageSerializer.deserializeSchema(in).getFields();
        } catch (RuntimeException unknownToArrow) {
            return List.of();
        }
    }

    private static List<Field> refine(List<Field> plain, List<Field> stored) {
        return plain.size() != stored.size()
                ? plain
                : IntStream.range(0, plain.size())
                        .mapToObj(i -> refine(plain.get(i), stored.get(i)))
                        .toList();
    }

    private static Field refine(Field plain, Field stored) {
        ArrowType wanted = stored.getType() instanceof ArrowType.ExtensionType extension
                ? extension.storageType()
                : stored.getType();
        ArrowType type = plain.getType();
        if (type instanceof ArrowType.Timestamp own && wanted instanceof ArrowType.Timestamp zoned) {
            type = own.getTimezone() == null || zoned.getTimezone() == null
                    ? own
                    : new ArrowType.Timestamp(own.getUnit(), zoned.getTimezone());
        } else if (holds(wanted, type)) {
            type = wanted;
        }
        Map<String, String> metadata = new HashMap<>(stored.getMetadata());
        metadata.putAll(plain.getMetadata());
        return new Field(
                plain.getName(),
                new FieldType(plain.isNullable(), type, null, metadata),
                refine(plain.getChildren(), stored.getChildren()));
    }

    /** Whether {@link BatchExport} can give a column of the plain type as the wanted one. A footer may claim anything. */
    private static boolean holds(ArrowType wanted, ArrowType plain) {
        return switch (wanted.getTypeID()) {
            case Duration, Timestamp -> plain.equals(new ArrowType.Int(64, true));
            case Date ->
                ((ArrowType.Date) wanted).getUnit() == DateUnit.MILLISECOND
                        && plain.equals(new ArrowType.Int(64, true));
            case Time ->
                wanted.equals(new ArrowType.Time(TimeUnit.SECOND, 32)) && plain.equals(new ArrowType.Int(32, true));
            case LargeUtf8 -> plain instanceof ArrowType.Utf8;
            case LargeBinary -> plain instanceof ArrowType.Binary;
            case LargeList -> plain instanceof ArrowType.List;
            case FixedSizeList ->
                plain instanceof ArrowType.List && ((ArrowType.FixedSizeList) wanted).getListSize() > 0;
            case Map -> plain instanceof ArrowType.Map;
            default -> false;
        };
    }

    /** The footer's entries for rows of this schema: its metadata, and the schema itself. */
    static Map<String, String> entries(Schema schema, ParquetFields fields) {
        Map<String, String> entries = new LinkedHashMap<>(schema.getCustomMetadata());
        entries.remove(KEY);
        Schema stored = new Schema(
                schema.getFields().stream()
                        .map(field -> asStored(field, fields))
                        .toList(),
                entries);
        entries.put(KEY, Base64.getEncoder().encodeToString(stored.serializeAsMessage()));
        return entries;
    }

    /**
     * In a message, a dictionary-encoded field has the type of its values. It must not claim an order, which readers
     * would take from the order of the dictionary page.
     */
    private static Field asStored(Field field, ParquetFields fields) {
        DictionaryEncoding encoding = field.getDictionary();
        Field values = fields.decoded(field);
        DictionaryEncoding unordered =
                encoding == null ? null : new DictionaryEncoding(encoding.getId(), false, encoding.getIndexType());
        return new Field(
                field.getName(),
                new FieldType(field.isNullable(), values.getType(), unordered, field.getMetadata()),
                values.getChildren().stream()
                        .map(child -> asStored(child, fields))
                        .toList());
    }

    /** Refuses fields that Parquet would store as the declared ones, but of which the footer would then say what is false. */
    static void checkAlike(List<Field> given, List<Field> declared, ParquetFields fields) {
        for (int i = 0; i < Math.min(given.size(), declared.size()); i++) {
            Field actual = fields.decoded(given.get(i));
            Field wanted = fields.decoded(declared.get(i));
            boolean mustEqual = actual.getType() instanceof ArrowType.Duration
                    || wanted.getType() instanceof ArrowType.Duration
                    || wanted.getType() instanceof ArrowType.FixedSizeList;
            if (mustEqual && !actual.getType().equals(wanted.getType())) {
                throw new SchemaException("Column '" + given.get(i).getName() + "' is " + actual.getType()
                        + ", but the writer was made for " + wanted.getType());
            }
            checkAlike(actual.getChildren(), wanted.getChildren(), fields);
        }
    }
}
