package dev.inlay.record;

import static java.lang.invoke.MethodType.methodType;

import dev.inlay.SchemaException;
import dev.inlay.schema.TimeUnit;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What only the annotation {@code kotlin.Metadata} tells of a class: parameter names, nullability, and annotations on type
 * arguments. The field numbers are those of the compiler's {@code metadata.proto} and {@code jvm_metadata.proto}.
 */
final class KotlinClass {
    private static final int FLAGS = 1;
    private static final int CLASS_CONSTRUCTOR = 8;
    private static final int CLASS_PROPERTY = 10;
    private static final int CLASS_SEALED_SUBCLASSES = 16;
    private static final int CONSTRUCTOR_PARAMETER = 2;
    private static final int CONSTRUCTOR_SIGNATURE = 100;
    private static final int SIGNATURE_DESCRIPTOR = 2;
    private static final int MEMBER_NAME = 2;
    private static final int MEMBER_TYPE = 3;
    private static final int TYPE_ARGUMENT = 2;
    private static final int TYPE_NULLABLE = 3;
    private static final int TYPE_FLEXIBLE_BOUND = 5;
    private static final int TYPE_CLASS = 6;
    private static final int TYPE_ANNOTATION = 100;
    private static final int ARGUMENT_TYPE = 2;
    private static final int ANNOTATION_CLASS = 1;
    private static final int ANNOTATION_ELEMENT = 2;
    private static final int ELEMENT_NAME = 1;
    private static final int ELEMENT_VALUE = 2;
    private static final int VALUE_INTEGER = 2;
    private static final int VALUE_CONSTANT = 7;

    private static final int SECONDARY = 1 << 4;
    private static final int KIND = 7 << 6;
    private static final int OBJECT = 5 << 6;
    private static final int DATA = 1 << 10;
    private static final int VALUE = 1 << 13;

    /** The JVM sees these as plain numbers, or arrays of them, which other engines would read as wrong values. */
    private static final String OWN_VALUE_CLASSES = "kotlin\\.(U(Byte|Short|Int|Long)(Array)?|time\\.Duration)";

    private final Class<?> javaClass;
    private final KotlinMessage description;
    private final String[] strings;

    private KotlinClass(Class<?> javaClass, String data, String[] strings) {
        // After a leading zero, each character is one byte. A table that abbreviates built-in names comes first.
        if (!data.startsWith("\0")) {
            throw new SchemaException("The Kotlin metadata of " + javaClass.getName()
                    + " is missing or in an unknown form; keep kotlin.Metadata when you shrink the jar");
        }
        ByteBuffer bytes = ByteBuffer.wrap(data.substring(1).getBytes(StandardCharsets.ISO_8859_1));
        KotlinMessage.delimited(bytes);
        this.javaClass = javaClass;
        this.description = new KotlinMessage(bytes);
        this.strings = strings;
    }

    /** Null for a class of another language. */
    static @Nullable KotlinClass of(Class<?> javaClass) {
        for (Annotation annotation : javaClass.getDeclaredAnnotations()) {
            if (annotation.annotationType().getName().equals("kotlin.Metadata")) {
                String data = String.join("", Annotations.texts(annotation, "d1"));
                return new KotlinClass(javaClass, data, Annotations.texts(annotation, "d2"));
            }
        }
        return null;
    }

    boolean isData() {
        return (description.number(FLAGS, 0) & DATA) != 0;
    }

    boolean isObject() {
        return (description.number(FLAGS, 0) & KIND) == OBJECT;
    }

    boolean isValueClass() {
        return (description.number(FLAGS, 0) & VALUE) != 0;
    }

    /** The JVM knows these too, but only if the class was compiled for Java 17 or later. */
    List<Class<?>> sealedSubclasses() {
        List<Class<?>> subclasses = new ArrayList<>();
        for (int name : description.packedNumbers(CLASS_SEALED_SUBCLASSES)) {
            try {
                subclasses.add(Class.forName(className(name), false, javaClass.getClassLoader()));
            } catch (ClassNotFoundException e) {
                throw new SchemaException("A subclass of " + javaClass.getName() + " is not on the class path", e);
            }
        }
        return subclasses;
    }

    /** A name is stored as {@code La/B$C;} or as {@code a/B.C}. Those of built-in classes are empty. */
    private String className(int index) {
        String name = strings[index];
        return (name.endsWith(";") ? name.substring(1, name.length() - 1) : name.replace('.', '$')).replace('/', '.');
    }

    private @Nullable KotlinMessage primary() {
        return description.messages(CLASS_CONSTRUCTOR).stream()
                .filter(constructor -> (constructor.number(FLAGS, 0) & SECONDARY) == 0)
                .findFirst()
                .orElse(null);
    }

    /** The names of the parameters, if this is the primary constructor. */
    @Nullable
    List<String> parameterNames(Constructor<?> constructor) {
        KotlinMessage primary = primary();
        if (primary == null) {
            return null;
        }
        List<String> names = primary.messages(CONSTRUCTOR_PARAMETER).stream()
                .map(parameter -> strings[parameter.number(MEMBER_NAME, 0)])
                .toList();
        KotlinMessage signature = primary.message(CONSTRUCTOR_SIGNATURE);
        int descriptor = signature == null ? -1 : signature.number(SIGNATURE_DESCRIPTOR, -1);
        // Where a parameter is a value class, the constructor that bears the annotations has a marker at its end.
        boolean same = descriptor < 0
                ? names.size() == constructor.getParameterCount() && !constructor.isSynthetic()
                : strings[descriptor].equals(
                        methodType(void.class, constructor.getParameterTypes()).descriptorString());
        return same ? names : null;
    }

    /** The type of one of this class's properties, with what Kotlin knows of it. */
    DeclaredType refine(String property, DeclaredType type) {
        for (KotlinMessage each : description.messages(CLASS_PROPERTY)) {
            if (strings[each.number(MEMBER_NAME, 0)].equals(property)) {
                return refine(type, each.message(MEMBER_TYPE));
            }
        }
        return type;
    }

    private DeclaredType refine(DeclaredType type, @Nullable KotlinMessage kotlin) {
        if (kotlin == null) {
            return type;
        }
        boolean nullable = kotlin.number(TYPE_NULLABLE, 0) != 0 || kotlin.message(TYPE_FLEXIBLE_BOUND) != null;
        int name = kotlin.number(TYPE_CLASS, -1);
        if (name >= 0 && className(name).matches(OWN_VALUE_CLASSES)) {
            throw new SchemaException(
                    javaClass.getSimpleName() + " has a " + className(name) + ", whose bits only Kotlin"
                            + " understands; use a signed number, a java.time.Duration or a class of your own");
        }
        List<KotlinMessage> known = kotlin.messages(TYPE_ARGUMENT);
        List<DeclaredType> arguments = new ArrayList<>(type.arguments());
        for (int i = 0; known.size() == arguments.size() && i < known.size(); i++) {
            arguments.set(i, refine(arguments.get(i), known.get(i).message(ARGUMENT_TYPE)));
        }
        // A type variable is as nullable as its argument.
        boolean nonNull = !nullable && (name >= 0 || type.nonNull());
        return new DeclaredType(type.raw(), arguments, type.annotations(), nonNull, type.variable())
                .annotated(annotations(kotlin));
    }

    private List<Annotation> annotations(KotlinMessage type) {
        List<Annotation> found = new ArrayList<>();
        for (KotlinMessage annotation : type.messages(TYPE_ANNOTATION)) {
            for (Class<? extends Annotation> ours : Annotations.ON_TYPES) {
                if (ours.getName().equals(className(annotation.number(ANNOTATION_CLASS, 0)))) {
                    found.add(instance(ours, annotation));
                }
            }
        }
        return found;
    }

    /** The elements of Inlay's type annotations are all integers or time units. */
    private Annotation instance(Class<? extends Annotation> kind, KotlinMessage annotation) {
        Map<String, Object> elements = new HashMap<>(Map.of("annotationType", kind));
        for (KotlinMessage element : annotation.messages(ANNOTATION_ELEMENT)) {
            KotlinMessage value = Objects.requireNonNull(element.message(ELEMENT_VALUE));
            int constant = value.number(VALUE_CONSTANT, -1);
            int zigzag = value.number(VALUE_INTEGER, 0);
            elements.put(
                    strings[element.number(ELEMENT_NAME, 0)],
                    constant >= 0 ? TimeUnit.valueOf(strings[constant]) : (Object) ((zigzag >>> 1) ^ -(zigzag & 1)));
        }
        return kind.cast(Proxy.newProxyInstance(
                kind.getClassLoader(),
                new Class<?>[] {kind},
                (self, method, arguments) -> elements.getOrDefault(method.getName(), method.getDefaultValue())));
    }
}
