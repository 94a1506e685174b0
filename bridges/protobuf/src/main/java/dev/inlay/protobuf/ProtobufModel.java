package dev.inlay.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.inlay.record.ObjectModel;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.vector.BatchBuilder;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Maps Protocol Buffers messages to rows and back, with a column for each field. It reads the files of
 * parquet-protobuf, which reads these. Immutable; keep and share it, since it is compiled on first use.
 *
 * <pre>{@code
 * ParquetWriter.to(path).writeAll(ProtobufModel.of(Event.class), events);
 * Stream<Event> read = reader.scan().records(ProtobufModel.of(Event.class));
 * }</pre>
 *
 * <p>The {@code with} methods change only how messages are written. A scan takes every form that they give.
 */
public final class ProtobufModel<T extends Message> implements ObjectModel<T> {
    private static final ClassValue<ProtobufModel<?>> GENERATED = new ClassValue<>() {
        @Override
        protected ProtobufModel<?> computeValue(Class<?> type) {
            return new ProtobufModel<>(type.asSubclass(Message.class), MessageAccess.of(type), MessageLayout.DEFAULT);
        }
    };

    private final Class<T> type;
    private final MessageAccess access;
    private final MessageLayout layout;

    /** Made on first use, since a model may only ever read. A race merely repeats the work. */
    private @Nullable MessageShredder shredder;

    private ProtobufModel(Class<T> type, MessageAccess access, MessageLayout layout) {
        this.type = type;
        this.access = access;
        this.layout = layout;
    }

    /**
     * The model of a class that protoc generated.
     *
     * @throws dev.inlay.SchemaException if it is no such class, or its package is not exported
     */
    @SuppressWarnings("unchecked") // Each class is given its own model.
    public static <T extends Message> ProtobufModel<T> of(Class<T> type) {
        return (ProtobufModel<T>) GENERATED.get(type);
    }

    /** The model of dynamic messages of this type. */
    public static ProtobufModel<DynamicMessage> of(Descriptor descriptor) {
        return new ProtobufModel<>(
                DynamicMessage.class,
                MessageAccess.of(DynamicMessage.getDefaultInstance(descriptor)),
                MessageLayout.DEFAULT);
    }

    /** How many times a type of message may lie inside itself and still have columns. The default is 5. */
    public ProtobufModel<T> withMaxRecursion(int times) {
        if (times < 0) {
            throw new IllegalArgumentException("The most recursion cannot be negative: " + times);
        }
        return with(new MessageLayout(
                times, layout.deepAsBytes(), layout.unwraps(), layout.unit(), layout.dropsUnknownFields()));
    }

    /**
     * Whether messages beyond {@link #withMaxRecursion} are stored serialized, in a binary column. By default they are
     * refused, since parquet-protobuf cannot read a file that has such a column.
     */
    public ProtobufModel<T> withDeepMessagesAsBytes(boolean asBytes) {
        return with(new MessageLayout(
                layout.maxRecursion(), asBytes, layout.unwraps(), layout.unit(), layout.dropsUnknownFields()));
    }

    /** Whether {@code Timestamp} and wrappers such as {@code Int32Value} are plain columns, as by default, or structs. */
    public ProtobufModel<T> withUnwrapping(boolean unwraps) {
        return with(new MessageLayout(
                layout.maxRecursion(), layout.deepAsBytes(), unwraps, layout.unit(), layout.dropsUnknownFields()));
    }

    /**
     * The unit of timestamp columns. The default is nanoseconds, which reach from 1677 to 2262. A value that does not
     * fit is refused.
     */
    public ProtobufModel<T> withTimestampUnit(TimeUnit unit) {
        return with(new MessageLayout(
                layout.maxRecursion(), layout.deepAsBytes(), layout.unwraps(), unit, layout.dropsUnknownFields()));
    }

    /** Whether unknown fields and extensions, which have no columns, are left out. By default they are refused. */
    public ProtobufModel<T> withUnknownFieldsDropped(boolean dropped) {
        return with(new MessageLayout(
                layout.maxRecursion(), layout.deepAsBytes(), layout.unwraps(), layout.unit(), dropped));
    }

    private ProtobufModel<T> with(MessageLayout changed) {
        return new ProtobufModel<>(type, access, changed);
    }

    private MessageShredder shredder() {
        MessageShredder result = shredder;
        if (result == null) {
            result = new MessageShredder(access, layout);
            shredder = result;
        }
        return result;
    }

    @Override
    public Schema schema() {
        return shredder().schema;
    }

    /** The entries that parquet-protobuf writes: the class, the descriptor and the numbers of enum values. */
    @Override
    public Map<String, String> metadata() {
        return ProtobufFooter.entries(access, layout, shredder().enums);
    }

    @Override
    public void appendValues(T message, BatchBuilder builder) {
        shredder().append(builder, message);
    }

    @Override
    public boolean isPlainData(T message) {
        return true;
    }

    @Override
    public long immutableBytes(T message) {
        // On the wire a number may take one byte and an inner message two, so the estimate leans to the large side.
        return 64 + 8L * message.getSerializedSize();
    }

    @Override
    public Binding<T> bind(Schema schema, Footers footers) throws IOException {
        return new MessageBinding<>(type, access, schema, new ProtobufFooter(footers));
    }

    @Override
    public String toString() {
        return "ProtobufModel of " + access.descriptor.getFullName();
    }
}
