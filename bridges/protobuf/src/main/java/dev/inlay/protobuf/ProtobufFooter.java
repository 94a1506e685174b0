package dev.inlay.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.TextFormat;
import dev.inlay.record.ObjectModel;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The footer entries of parquet-protobuf. The name of the class is written for its reader, and never read here. */
final class ProtobufFooter {
    private static final String CLASS = "parquet.proto.class";
    private static final String DESCRIPTOR = "parquet.proto.descriptor";
    private static final String ENUM = "parquet.proto.enum.";
    private static final String MODEL = "writer.model.name";

    private final ObjectModel.Footers footers;
    private final Map<String, List<String>> values = new HashMap<>();

    ProtobufFooter(ObjectModel.Footers footers) {
        this.footers = footers;
    }

    static Map<String, String> entries(MessageAccess type, MessageLayout layout, List<EnumDescriptor> enums) {
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put(MODEL, "protobuf");
        if (!type.isDynamic()) {
            entries.put(CLASS, type.prototype.getClass().getName());
        }
        entries.put(DESCRIPTOR, TextFormat.printer().printToString(type.descriptor.toProto()));
        entries.put("parquet.proto.writeSpecsCompliant", "true");
        entries.put("parquet.proto.unwrapProtoWrappers", Boolean.toString(layout.unwraps()));
        for (EnumDescriptor enumType : enums) {
            entries.put(
                    ENUM + enumType.getFullName(),
                    enumType.getValues().stream()
                            .map(value -> value.getName() + ":" + value.getNumber())
                            .collect(Collectors.joining(",")));
        }
        return Collections.unmodifiableMap(entries);
    }

    /** Whether the files were written from messages. */
    boolean isOfMessages() throws IOException {
        return valuesOf(MODEL).contains("protobuf") || !valuesOf(DESCRIPTOR).isEmpty();
    }

    /** Whether the files were written from some version of this type, so that their field ids are its numbers. */
    boolean isOf(Descriptor type) throws IOException {
        List<String> found = valuesOf(DESCRIPTOR);
        return !found.isEmpty() && found.stream().allMatch(text -> text.startsWith("name: \"" + type.getName() + "\""));
    }

    /** The number of each name: the enum's own, and for other names the one that all writers gave it. */
    Map<String, Integer> numbersOf(EnumDescriptor type) throws IOException {
        Map<String, Integer> numbers = new HashMap<>();
        Set<String> disputed = new HashSet<>();
        for (String entry : valuesOf(ENUM + type.getFullName())) {
            for (String pair : entry.split(",", -1)) {
                int colon = pair.indexOf(':');
                Integer number = colon < 0 ? null : parse(pair.substring(colon + 1));
                if (number != null
                        && !number.equals(numbers.computeIfAbsent(pair.substring(0, colon), any -> number))) {
                    disputed.add(pair.substring(0, colon));
                }
            }
        }
        numbers.keySet().removeAll(disputed);
        type.getValues().forEach(value -> numbers.put(value.getName(), value.getNumber()));
        return numbers;
    }

    /** The number in the name that protobuf-java makes up for a value that its enum lacks, or null for other text. */
    static @Nullable Integer unknownNumber(EnumDescriptor type, String name) {
        String prefix = "UNKNOWN_ENUM_VALUE_" + type.getName() + "_";
        return name.startsWith(prefix) ? parse(name.substring(prefix.length())) : null;
    }

    private static @Nullable Integer parse(String number) {
        try {
            return Integer.valueOf(number);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private List<String> valuesOf(String key) throws IOException {
        List<String> found = values.get(key);
        if (found == null) {
            found = footers.valuesOf(key);
            values.put(key, found);
        }
        return found;
    }
}
