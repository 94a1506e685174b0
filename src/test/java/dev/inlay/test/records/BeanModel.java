package dev.inlay.test.records;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.record.ObjectModel;
import dev.inlay.record.RecordMapper;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher;
import dev.inlay.schema.FieldMatcher.Strictness;
import dev.inlay.schema.ListType;
import dev.inlay.schema.Names;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.StructVector;
import dev.inlay.vector.VectorBuilder;
import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An object model for JavaBeans, on the public API alone. It stores an enum as its ordinal and keeps the constants'
 * names in the footer, so it both adds entries there and needs them for reading.
 */
final class BeanModel<T> implements ObjectModel<T> {
    private final Class<T> beanClass;
    private final Map<String, String> metadata = new LinkedHashMap<>();
    private final Bean root;
    private final Schema schema;

    BeanModel(Class<T> beanClass) {
        this.beanClass = beanClass;
        this.root = (Bean) compile(beanClass);
        this.schema = Schema.of(root.type().children());
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    public void appendValues(T bean, BatchBuilder builder) {
        for (int i = 0; i < root.properties.size(); i++) {
            root.appendProperty(bean, i, builder.column(i));
        }
    }

    @Override
    public Binding<T> bind(Schema stored, Footers footers) throws IOException {
        List<ColumnPath> columns = new ArrayList<>();
        Reader reader = root.bind(new StructType(stored.fields()), List.of(), columns, footers);
        return new Binding<>() {
            @Override
            public List<ColumnPath> columns() {
                return columns;
            }

            @Override
            public RecordMapper<T> mapper(Schema selected) {
                return (batch, from, to, firstRow) -> {
                    StructVector rows = StructVector.of(batch.columns(), batch.rowCount(), null);
                    List<T> beans = new ArrayList<>();
                    for (int row = from; row < to; row++) {
                        try {
                            beans.add(beanClass.cast(reader.read(rows, row)));
                        } catch (InvalidValueException e) {
                            throw e.at("Row " + (firstRow + row));
                        }
                    }
                    return beans;
                };
            }
        };
    }

    /** Makes the value of a slot that is not null. */
    private interface Reader {
        Object read(ColumnVector vector, int slot);

        default Object readOrNull(ColumnVector vector, int slot) {
            return vector.isNull(slot) ? null : read(vector, slot);
        }
    }

    /** A Java type, compiled once. */
    private interface Mapping {
        Type type();

        void append(Object value, VectorBuilder out);

        /** Adds the columns that it needs of the field at {@code path}. */
        Reader bind(Type stored, List<String> path, List<ColumnPath> columns, Footers footers) throws IOException;

        default void appendOrNull(Object value, VectorBuilder out) {
            if (value == null) {
                out.appendNull();
            } else {
                append(value, out);
            }
        }
    }

    private Mapping compile(java.lang.reflect.Type javaType) {
        if (javaType instanceof ParameterizedType generic && generic.getRawType() == List.class) {
            return new Items(compile(generic.getActualTypeArguments()[0]));
        }
        Class<?> type = (Class<?>) javaType;
        if (type.isEnum()) {
            Constants constants = new Constants(type);
            metadata.put(constants.key(), String.join(",", constants.names()));
            return constants;
        }
        return switch (type.getName()) {
            case "boolean", "java.lang.Boolean" -> new Leaf(Type.bool(), (in, i) -> ((BooleanVector) in).get(i));
            case "int", "java.lang.Integer" -> new Leaf(Type.int32(), (in, i) -> ((IntVector) in).get(i));
            case "long", "java.lang.Long" -> new Leaf(Type.int64(), (in, i) -> ((LongVector) in).get(i));
            case "double", "java.lang.Double" -> new Leaf(Type.float64(), (in, i) -> ((DoubleVector) in).get(i));
            case "java.lang.String" -> new Leaf(Type.string(), (in, i) -> ((BinaryVector) in).string(i));
            default -> {
                List<PropertyDescriptor> properties = propertiesOf(type);
                yield new Bean(
                        type,
                        properties,
                        properties.stream()
                                .map(each -> compile(each.getReadMethod().getGenericReturnType()))
                                .toList());
            }
        };
    }

    private static List<PropertyDescriptor> propertiesOf(Class<?> type) {
        try {
            return List.of(Introspector.getBeanInfo(type, Object.class).getPropertyDescriptors());
        } catch (IntrospectionException e) {
            throw new SchemaException(type + " is no bean", e);
        }
    }

    private static void check(boolean fits, List<String> path, Type stored, Type wanted) {
        if (!fits) {
            throw new SchemaException("Column '" + String.join(".", path) + "' is " + stored + ", not " + wanted);
        }
    }

    private static List<String> into(List<String> path, String... names) {
        return Stream.concat(path.stream(), Arrays.stream(names)).toList();
    }

    private record Leaf(PrimitiveType type, Reader reader) implements Mapping {
        @Override
        public void append(Object value, VectorBuilder out) {
            out.append(value);
        }

        @Override
        public Reader bind(Type stored, List<String> path, List<ColumnPath> columns, Footers footers) {
            check(stored.equals(type), path, stored, type);
            columns.add(ColumnPath.of(path));
            return reader;
        }
    }

    private record Constants(Class<?> enumClass) implements Mapping {
        String key() {
            return "beans.enum." + enumClass.getSimpleName();
        }

        List<String> names() {
            return Arrays.stream(enumClass.getEnumConstants())
                    .map(each -> ((Enum<?>) each).name())
                    .toList();
        }

        @Override
        public Type type() {
            return Type.int32();
        }

        @Override
        @SuppressWarnings("EnumOrdinal") // The footer says what each ordinal means.
        public void append(Object value, VectorBuilder out) {
            out.appendLong(((Enum<?>) value).ordinal());
        }

        @Override
        public Reader bind(Type stored, List<String> path, List<ColumnPath> columns, Footers footers)
                throws IOException {
            check(stored.equals(type()), path, stored, type());
            List<String> lists = footers.valuesOf(key());
            if (lists.size() != 1) {
                throw new SchemaException("The files must agree on " + key() + ", but have " + lists);
            }
            columns.add(ColumnPath.of(path));
            String[] written = lists.get(0).split(",", -1);
            int[] positions = Arrays.stream(written).mapToInt(names()::indexOf).toArray();
            Object[] constants = enumClass.getEnumConstants();
            return (vector, slot) -> {
                int ordinal = ((IntVector) vector).get(slot);
                if (positions[ordinal] < 0) {
                    throw new InvalidValueException("There is no constant " + written[ordinal]);
                }
                return constants[positions[ordinal]];
            };
        }
    }

    private record Items(Mapping element) implements Mapping {
        @Override
        public Type type() {
            return new ListType(Field.optional("element", element.type()));
        }

        @Override
        public void append(Object value, VectorBuilder out) {
            ((List<?>) value).forEach(each -> element.appendOrNull(each, out.child(0)));
            out.endValue();
        }

        @Override
        public Reader bind(Type stored, List<String> path, List<ColumnPath> columns, Footers footers)
                throws IOException {
            check(stored instanceof ListType, path, stored, type());
            Reader each =
                    element.bind(stored.children().get(0).type(), into(path, "list", "element"), columns, footers);
            return (vector, slot) -> {
                ListVector lists = (ListVector) vector;
                return IntStream.range(lists.start(slot), lists.end(slot))
                        .mapToObj(i -> each.readOrNull(lists.elements(), i))
                        .toList();
            };
        }
    }

    private record Bean(Class<?> beanClass, List<PropertyDescriptor> properties, List<Mapping> mappings)
            implements Mapping {
        @Override
        public Type type() {
            return new StructType(IntStream.range(0, properties.size())
                    .mapToObj(i -> new Field(
                            properties.get(i).getName(),
                            mappings.get(i).type(),
                            !properties.get(i).getPropertyType().isPrimitive(),
                            null))
                    .toList());
        }

        @Override
        public void append(Object bean, VectorBuilder out) {
            for (int i = 0; i < properties.size(); i++) {
                appendProperty(bean, i, out.child(i));
            }
            out.endValue();
        }

        void appendProperty(Object bean, int index, VectorBuilder out) {
            try {
                mappings.get(index)
                        .appendOrNull(properties.get(index).getReadMethod().invoke(bean), out);
            } catch (ReflectiveOperationException e) {
                throw new InvalidValueException(
                        "The getter of " + properties.get(index).getName() + " failed", e);
            }
        }

        /** A selection has its fields in the order first named, so each property's vector is at its own position. */
        @Override
        public Reader bind(Type stored, List<String> path, List<ColumnPath> columns, Footers footers)
                throws IOException {
            check(stored instanceof StructType, path, stored, type());
            FieldMatcher matcher = new FieldMatcher(type().children(), stored.children(), Strictness.IDS_THEN_NAMES);
            List<Reader> readers = new ArrayList<>();
            for (int i = 0; i < properties.size(); i++) {
                int position = matcher.find(i);
                if (position < 0) {
                    throw Names.of(stored.children()).unknown(properties.get(i).getName());
                }
                Field field = stored.children().get(position);
                readers.add(mappings.get(i).bind(field.type(), into(path, field.name()), columns, footers));
            }
            return (vector, slot) -> read(readers, (StructVector) vector, slot);
        }

        private Object read(List<Reader> readers, StructVector struct, int slot) {
            try {
                Object bean = beanClass.getConstructor().newInstance();
                for (int i = 0; i < readers.size(); i++) {
                    Object value = readers.get(i).readOrNull(struct.field(i), slot);
                    if (value == null && properties.get(i).getPropertyType().isPrimitive()) {
                        throw new InvalidValueException(properties.get(i).getName() + " cannot be null");
                    }
                    properties.get(i).getWriteMethod().invoke(bean, value);
                }
                return bean;
            } catch (ReflectiveOperationException e) {
                throw new InvalidValueException("A " + beanClass.getSimpleName() + " cannot be made", e);
            }
        }
    }
}
