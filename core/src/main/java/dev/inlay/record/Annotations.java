package dev.inlay.record;

import dev.inlay.SchemaException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds annotations: Inlay's own, and those of libraries that Inlay does not depend on. */
final class Annotations {
    /** Those that may also stand on a type argument. */
    static final List<Class<? extends Annotation>> ON_TYPES =
            List.of(Required.class, Decimal.class, Unit.class, Truncate.class, NativeUuid.class);

    private Annotations() {}

    /** Inlay's annotations on all the places that declare one property. They must agree. */
    static List<Annotation> on(String label, List<? extends AnnotatedElement> places) {
        List<Annotation> found = new ArrayList<>();
        for (AnnotatedElement place : places) {
            for (Annotation annotation : place.getDeclaredAnnotations()) {
                if (!annotation.annotationType().getPackageName().equals(Name.class.getPackageName())) {
                    continue;
                }
                Annotation earlier = find(found, annotation.annotationType());
                if (earlier == null) {
                    found.add(annotation);
                } else if (!earlier.equals(annotation)) {
                    throw new SchemaException(label + " has both " + earlier + " and " + annotation + "; keep one");
                }
            }
        }
        return found;
    }

    static <A extends Annotation> @Nullable A find(List<Annotation> annotations, Class<A> kind) {
        for (Annotation annotation : annotations) {
            if (kind.isInstance(annotation)) {
                return kind.cast(annotation);
            }
        }
        return null;
    }

    /** An element of type {@code String[]}. */
    static String[] texts(Annotation annotation, String element) {
        try {
            return (String[]) annotation.annotationType().getMethod(element).invoke(annotation);
        } catch (ReflectiveOperationException e) {
            throw new SchemaException("Cannot read " + annotation.annotationType(), e);
        }
    }
}
