package dev.inlay.record;

import static dev.inlay.record.CompiledClass.GETFIELD;
import static dev.inlay.record.CompiledClass.INVOKESPECIAL;
import static dev.inlay.record.CompiledClass.INVOKEVIRTUAL;
import static dev.inlay.record.CompiledClass.LOADS;
import static dev.inlay.record.CompiledClass.PUTFIELD;
import static java.lang.invoke.MethodType.methodType;

import dev.inlay.record.CompiledClass.Instruction;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads from a class file which field each parameter of a constructor is assigned to. Neither javac nor Lombok keeps the
 * names of parameters by default, and their order proves nothing. Only {@code this.field = parameter} counts, perhaps
 * through a copy, a null check or another constructor.
 */
final class ConstructorCode {
    private static final int LDC = 18;
    private static final int LDC_W = 19;
    private static final int STORES = 54;
    private static final int DUP = 89;
    private static final int INVOKESTATIC = 184;
    private static final int NEW = 187;
    private static final int CHECKCAST = 192;

    /** The methods that return their argument or an equal copy. */
    private static final String KEEPS_VALUE = "java/util/\\w+\\.(<init>|copyOf|unmodifiable\\w+|requireNonNull)"
            + "|\\[.*\\.clone|com/google/common/.*\\.(copyOf|checkNotNull)";

    private final Constructor<?> constructor;

    private final CompiledClass compiled;
    private final List<Instruction> code;
    private final Map<Integer, Integer> parameterOfVariable = new HashMap<>();
    private final Map<Integer, Set<String>> fieldsOfParameter = new HashMap<>();

    private ConstructorCode(Constructor<?> constructor) throws IOException {
        this.compiled = new CompiledClass(constructor.getDeclaringClass());
        this.constructor = constructor;
        this.code = compiled.instructions("<init>", descriptor(constructor));
    }

    /** The name of the field by the position of the parameter, for those that go to exactly one. */
    static Map<Integer, String> assignedFields(Constructor<?> constructor) {
        try {
            return new ConstructorCode(constructor).trace();
        } catch (IOException e) {
            // The caller has other sources of names, and says how to give them if those fail too.
            return Map.of();
        }
    }

    /** For a constructor that takes a builder: by the name of each field, that of the builder's field which it gets. */
    static Map<String, String> copiedFields(Constructor<?> constructor) {
        try {
            return new ConstructorCode(constructor).traceBuilder();
        } catch (IOException noCodeToSee) {
            return Map.of();
        }
    }

    /** Finds the statements {@code this.field = builder.field}. */
    private Map<String, String> traceBuilder() {
        List<Instruction> steps =
                code.stream().filter(each -> !keepsValue(each)).toList();
        Map<String, String> copied = new LinkedHashMap<>();
        Set<String> assigned = new HashSet<>();
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i).opcode() != PUTFIELD) {
                continue;
            }
            String field = compiled.text(steps.get(i).operand(), 1, 0);
            if (!assigned.add(field)) {
                // Which of the values it keeps depends on a condition.
                copied.remove(field);
            } else if (i >= 3
                    && steps.get(i - 3).variable(LOADS) == 0
                    && steps.get(i - 2).variable(LOADS) == 1
                    && steps.get(i - 1).opcode() == GETFIELD) {
                copied.put(field, compiled.text(steps.get(i - 1).operand(), 1, 0));
            }
        }
        return copied;
    }

    private static String descriptor(Constructor<?> constructor) {
        return methodType(void.class, constructor.getParameterTypes()).descriptorString();
    }

    private Map<Integer, String> trace() {
        Class<?>[] types = constructor.getParameterTypes();
        for (int i = 0, variable = 1; i < types.length; i++) {
            parameterOfVariable.put(variable, i);
            variable += types[i] == long.class || types[i] == double.class ? 2 : 1;
        }
        for (Instruction instruction : code) {
            // A variable that is changed no longer holds the argument.
            parameterOfVariable.remove(
                    instruction.opcode() == CompiledClass.IINC ? instruction.operand() : instruction.variable(STORES));
        }
        for (int i = 0; i < code.size(); i++) {
            if (code.get(i).variable(LOADS) == 0) {
                traceStatement(i + 1);
            }
        }
        Map<Integer, String> assigned = new HashMap<>();
        fieldsOfParameter.forEach((parameter, fields) -> {
            if (fields.size() == 1) {
                assigned.put(parameter, fields.iterator().next());
            }
        });
        return assigned;
    }

    /** Follows the instructions after a load of {@code this}, for as long as they leave values as they are. */
    private void traceStatement(int start) {
        List<Integer> loaded = new ArrayList<>();
        boolean makesAnother = false;
        for (Instruction next : code.subList(start, code.size())) {
            makesAnother |= next.opcode() == NEW;
            Integer parameter = parameterOfVariable.get(next.variable(LOADS));
            if (parameter != null) {
                loaded.add(parameter);
            } else if (!keepsValue(next)) {
                if (next.opcode() == PUTFIELD && loaded.size() == 1) {
                    assign(loaded.get(0), compiled.text(next.operand(), 1, 0));
                } else if (next.opcode() == INVOKESPECIAL && !makesAnother) {
                    traceCall(called(next.operand()), loaded);
                }
                return;
            }
        }
    }

    private boolean keepsValue(Instruction instruction) {
        return switch (instruction.opcode()) {
            case NEW, DUP, CHECKCAST, LDC, LDC_W -> true;
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC ->
                (compiled.text(instruction.operand(), 0, 0) + "." + compiled.text(instruction.operand(), 1, 0))
                        .matches(KEEPS_VALUE);
            default -> false;
        };
    }

    /** The constructor of this class or its superclass that a constant refers to. */
    private @Nullable Constructor<?> called(int reference) {
        Class<?> own = constructor.getDeclaringClass();
        for (Class<?> owner : List.of(own, own.getSuperclass())) {
            for (Constructor<?> candidate : owner.getDeclaredConstructors()) {
                if (compiled.text(reference, 0, 0).replace('/', '.').equals(owner.getName())
                        && compiled.text(reference, 1, 0).equals("<init>")
                        && compiled.text(reference, 1, 1).equals(descriptor(candidate))) {
                    return candidate;
                }
            }
        }
        return null;
    }

    private void traceCall(@Nullable Constructor<?> called, List<Integer> arguments) {
        if (called != null && !arguments.isEmpty() && called.getParameterCount() == arguments.size()) {
            assignedFields(called).forEach((position, field) -> assign(arguments.get(position), field));
        }
    }

    private void assign(int parameter, String field) {
        fieldsOfParameter.computeIfAbsent(parameter, first -> new HashSet<>()).add(field);
    }
}
