package dev.inlay.avro;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the Java classes of the objects that are read: Avro's generic ones, or those of a generated class.
 *
 * <p>Only the schema inside a generated class that the application passed in ever names a class to load. A file's schema
 * is always read as generic objects.
 *
 * @param loader that of the generated class, or null for generic objects
 * @param conversions by the name of their logical type
 */
record DatumClasses(@Nullable ClassLoader loader, Map<String, Conversion<?>> conversions) {
    static final DatumClasses GENERIC = new DatumClasses(null, Map.of());

    static final List<Conversion<?>> STANDARD_CONVERSIONS = List.of(
            new Conversions.DecimalConversion(),
            new Conversions.BigDecimalConversion(),
            new Conversions.UUIDConversion(),
            new Conversions.DurationConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMillisConversion(),
            new TimeConversions.TimeMicrosConversion(),
            new TimeConversions.TimestampMillisConversion(),
            new TimeConversions.TimestampMicrosConversion(),
            new TimeConversions.TimestampNanosConversion(),
            new TimeConversions.LocalTimestampMillisConversion(),
            new TimeConversions.LocalTimestampMicrosConversion(),
            new TimeConversions.LocalTimestampNanosConversion());

    private static final Pattern TYPE_SEPARATOR = Pattern.compile("[<>, ]+");

    /** The classes of a generated record. */
    static DatumClasses of(SpecificRecord sample) {
        DatumClasses classes = new DatumClasses(sample.getClass().getClassLoader(), Map.of());
        return sample instanceof SpecificRecordBase base
                ? classes.with(base.getSpecificData().getConversions())
                : classes;
    }

    DatumClasses with(Collection<? extends Conversion<?>> more) {
        Map<String, Conversion<?>> all = new HashMap<>(conversions);
        more.forEach(conversion -> all.put(conversion.getLogicalTypeName(), conversion));
        return new DatumClasses(loader, Map.copyOf(all));
    }

    /**
     * The classes inside one field of a record. A generated class lists conversions that it was not generated with, such
     * as that of decimals, so only those count whose class the field can hold.
     */
    DatumClasses inside(Schema record, Schema.Field field) {
        if (loader == null) {
            return this;
        }
        SpecificRecord sample = (SpecificRecord) records(record).get();
        String name = SpecificData.mangle(field.name(), record.isError());
        List<String> declared = Stream.of(sample.getClass().getDeclaredFields())
                .filter(own -> own.getName().equals(name))
                .flatMap(
                        own -> TYPE_SEPARATOR.splitAsStream(own.getGenericType().getTypeName()))
                .toList();
        boolean holdsAny = declared.isEmpty() || declared.contains(Object.class.getName());
        List<Conversion<?>> fitting = of(sample).conversions.values().stream()
                .filter(conversion -> holdsAny
                        || declared.contains(conversion.getConvertedType().getTypeName()))
                .toList();
        return new DatumClasses(loader, Map.of()).with(fitting);
    }

    /** Whether all classes and conversions are Avro's own, so that no code of the application runs. */
    boolean areAvrosOwn() {
        return loader == null
                && conversions.values().stream()
                        .allMatch(own -> STANDARD_CONVERSIONS.stream()
                                .anyMatch(standard -> standard.getClass() == own.getClass()));
    }

    @Nullable
    Conversion<?> conversion(Schema schema) {
        return conversions.get(AvroColumn.logicalName(schema));
    }

    Supplier<IndexedRecord> records(Schema schema) {
        if (loader == null) {
            return () -> new GenericData.Record(schema);
        }
        Constructor<? extends SpecificRecord> constructor =
                constructor(load(SpecificData.getClassName(schema), SpecificRecord.class));
        return () -> create(constructor);
    }

    /** The function keeps the array that it is given. */
    Function<byte[], Object> fixeds(Schema schema) {
        if (loader == null) {
            return bytes -> new GenericData.Fixed(schema, bytes);
        }
        Constructor<?> constructor =
                constructor(load(SpecificData.getClassName(schema), SpecificFixed.class), byte[].class);
        return bytes -> create(constructor, (Object) bytes);
    }

    /** The object of each symbol of an enum. */
    Map<String, Object> symbols(Schema schema) {
        Object[] constants = loader == null
                ? null
                : load(SpecificData.getClassName(schema), Enum.class).getEnumConstants();
        Map<String, Object> symbols = new HashMap<>();
        for (String symbol : schema.getEnumSymbols()) {
            symbols.put(
                    symbol, constants == null ? new GenericData.EnumSymbol(schema, symbol) : constants[symbols.size()]);
        }
        return symbols;
    }

    /** Makes the object of a string or of a map's key from a {@code String}. Returns null if that object is a {@code Utf8}. */
    @Nullable
    Function<String, Object> strings(Schema schema) {
        boolean isKey = schema.getType() == Schema.Type.MAP;
        String name = schema.getProp(isKey ? SpecificData.KEY_CLASS_PROP : SpecificData.CLASS_PROP);
        if (loader != null && name != null) {
            Constructor<?> constructor = constructor(load(name, Object.class), String.class);
            return text -> create(constructor, text);
        }
        return "String".equals(schema.getProp(GenericData.STRING_PROP)) ? text -> text : null;
    }

    private <T> Class<? extends T> load(String name, Class<T> expected) {
        try {
            return Class.forName(name, false, loader).asSubclass(expected);
        } catch (ClassNotFoundException | ClassCastException e) {
            throw new SchemaException("The generated class needs the class " + name + ", which is missing", e);
        }
    }

    static <T> Constructor<T> constructor(Class<T> type, Class<?>... parameters) {
        try {
            Constructor<T> constructor = type.getConstructor(parameters);
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new SchemaException(type.getName() + " lacks the public constructor that Avro's classes have", e);
        } catch (InaccessibleObjectException e) {
            throw new SchemaException("Export the package of " + type.getName() + " to the module dev.inlay.avro", e);
        }
    }

    static <T> T create(Constructor<T> constructor, Object... arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new InvalidValueException("the constructor of " + constructor.getName() + " threw " + cause, cause);
        }
    }
}
