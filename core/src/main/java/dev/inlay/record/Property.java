package dev.inlay.record;

import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value of a record or a class.
 *
 * @param annotations Inlay's, from all the places that declare it
 * @param getter a method or a field
 * @param setter a method or a field; null if the constructor stores the value. The container in a final field is filled
 * @param parameter its position among the constructor's parameters, or -1
 * @param hasField false if its accessors keep it under another name, or compute it from other properties
 */
record Property(
        String name,
        DeclaredType type,
        List<Annotation> annotations,
        Member getter,
        @Nullable Member setter,
        int parameter,
        boolean hasField) {}
