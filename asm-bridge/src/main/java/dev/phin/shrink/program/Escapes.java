package dev.phin.shrink.program;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;

/**
 * Finds where a method forgets the type of an object. Code can ask an object for its class, print it or hand it to a
 * binder only through a type of the JDK, so an object that always keeps a type of the program's meets no reflection.
 */
final class Escapes extends AnalyzerAdapter implements Opcodes {
    private static final String OBJECT = "java/lang/Object";

    /** Ahead of a class's name, it stands for what {@code getClass} returns on such an object. */
    private static final String CLASS_OF = "?";

    private static final Set<String> PRINTERS = Set.of(
            "java/lang/StringBuilder.append",
            "java/lang/StringBuffer.append",
            "java/lang/String.valueOf",
            "java/io/PrintStream.print",
            "java/io/PrintStream.println",
            "java/io/PrintWriter.print",
            "java/io/PrintWriter.println",
            "java/lang/Object.toString");

    /** These only compare their operands, or test them for null. */
    private static final Set<String> BLIND = Set.of(
            "java/lang/Class.cast",
            "java/lang/Class.desiredAssertionStatus",
            "java/lang/Class.getClassLoader",
            "java/lang/Class.isAssignableFrom",
            "java/lang/Class.isInstance",
            "java/lang/System.identityHashCode",
            "java/util/Objects.equals",
            "java/util/Objects.hashCode",
            "java/util/Objects.isNull",
            "java/util/Objects.nonNull",
            "java/util/Objects.requireNonNull",
            "kotlin/jvm/internal/Intrinsics.areEqual",
            "kotlin/jvm/internal/Intrinsics.checkExpressionValueIsNotNull",
            "kotlin/jvm/internal/Intrinsics.checkNotNull",
            "kotlin/jvm/internal/Intrinsics.checkNotNullExpressionValue",
            "kotlin/jvm/internal/Intrinsics.checkNotNullParameter",
            "kotlin/jvm/internal/Intrinsics.checkParameterIsNotNull");

    private static final Set<String> OWNERS = Stream.concat(PRINTERS.stream(), BLIND.stream())
            .map(method -> method.substring(0, method.indexOf('.')))
            .collect(Collectors.toSet());

    /** Their constructors do nothing with the object. */
    private static final Set<String> ROOTS = Set.of(OBJECT, "java/lang/Enum", "java/lang/Record");

    private final CodeSummary summary;
    private final String descriptor;

    /** By slot, or below zero by depth on the stack: the types that are put there, and those that frames list. */
    private final Map<Integer, Set<String>> put = new TreeMap<>();

    private final Map<Integer, Set<String>> listed = new HashMap<>();

    /** The code must have frames, and they must be expanded. */
    Escapes(ProgramMember method, CodeSummary summary) {
        super(ASM9, method.owner.name, method.access, method.name, method.descriptor, summary);
        this.summary = summary;
        descriptor = method.descriptor;
        for (int slot = 0; slot < locals.size(); slot++) {
            put(slot, UNINITIALIZED_THIS.equals(locals.get(slot)) ? method.owner.name : locals.get(slot));
        }
    }

    /** Without frames, whatever a method names is taken to escape. */
    static void assumeAll(ProgramMember method, CodeSummary summary) {
        List<String> names = new ArrayList<>(method.types(false));
        names.add(method.owner.name);
        for (Reference reference : summary.references) {
            names.add(reference.owner());
            names.addAll(Names.classesIn(
                    reference.descriptor(), !reference.descriptor().startsWith("(")));
        }
        names.stream()
                .filter(Escapes::mayBeOfProgram)
                .forEach(name -> summary.add(Reference.Kind.ESCAPE, name, OBJECT, ""));
    }

    private static boolean mayBeOfProgram(@Nullable String name) {
        return name != null && !name.isEmpty() && !name.startsWith("java/");
    }

    private @Nullable String nameOf(@Nullable Object type) {
        return switch (type) {
            case String name -> Names.elementOf(name);
            case Label made -> nameOf(uninitializedTypes.get(made));
            case null, default -> null;
        };
    }

    private @Nullable Object peek(int depth) {
        return stack == null ? null : stack.get(stack.size() - 1 - depth);
    }

    private void put(int place, @Nullable Object type) {
        String name = nameOf(type);
        if (name != null && mayBeOfProgram(name)) {
            put.computeIfAbsent(place, _ -> new LinkedHashSet<>()).add(name);
        }
    }

    private void putStack() {
        for (int depth = 0; stack != null && depth < stack.size(); depth++) {
            put(-1 - depth, stack.get(depth));
        }
    }

    private void flow(@Nullable Object type, @Nullable String target, Reference.Kind kind) {
        String name = nameOf(type);
        if (name != null && target != null && mayBeOfProgram(name) && !name.equals(target)) {
            boolean isClass = name.startsWith(CLASS_OF);
            if (type instanceof String array && array.startsWith("[") && target.equals(OBJECT)) {
                summary.add(Reference.Kind.NAME, name, "", ""); // even an empty array tells the class of its elements
            }
            summary.add(isClass ? Reference.Kind.ESCAPE : kind, isClass ? name.substring(1) : name, target, "");
        }
    }

    private void flow(@Nullable Object type, Type target) {
        if (target.getSort() >= Type.ARRAY) {
            flow(type, Names.elementOf(target.getInternalName()), Reference.Kind.ESCAPE);
        }
    }

    @Override
    public void visitFrame(int type, int localCount, Object[] local, int stackCount, Object[] onStack) {
        putStack();
        super.visitFrame(type, localCount, local, stackCount, onStack);
        for (int slot = 0; slot < locals.size(); slot++) {
            list(slot, locals.get(slot));
        }
        for (int depth = 0; depth < stack.size(); depth++) {
            list(-1 - depth, stack.get(depth));
        }
    }

    private void list(int place, Object type) {
        String name = nameOf(type);
        if (name != null
                && listed.computeIfAbsent(place, _ -> new LinkedHashSet<>()).add(name)) {
            put(place, name);
        }
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        if (opcode == GOTO) {
            putStack();
        }
        super.visitJumpInsn(opcode, label);
        putStack();
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
        putStack();
        super.visitTableSwitchInsn(min, max, otherwise, labels);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
        putStack();
        super.visitLookupSwitchInsn(otherwise, keys, labels);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        if (opcode == ASTORE) {
            put(slot, peek(0));
        }
        super.visitVarInsn(opcode, slot);
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == ARETURN) {
            flow(peek(0), Type.getReturnType(descriptor));
        } else if (opcode == AASTORE) {
            flow(peek(0), nameOf(peek(2)), Reference.Kind.ESCAPE);
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode == CHECKCAST) {
            flow(peek(0), Type.getObjectType(type));
        }
        super.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String type) {
        if (opcode == PUTFIELD || opcode == PUTSTATIC) {
            flow(peek(0), Type.getType(type));
        }
        super.visitFieldInsn(opcode, owner, name, type);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
        String method = OWNERS.contains(owner) ? owner + '.' + name : "";
        boolean isBlind = BLIND.contains(method) || Names.isBlindToClass(name, type);
        Reference.Kind kind = PRINTERS.contains(method) ? Reference.Kind.PRINT : Reference.Kind.ESCAPE;
        int depth = (Type.getArgumentsAndReturnSizes(type) >> 2) - 1;
        Object first = depth > 0 ? peek(depth - 1) : null;
        Object receiver = opcode == INVOKESTATIC ? null : peek(depth);
        boolean getsClass = name.equals("getClass") && type.equals("()Ljava/lang/Class;");
        if (!isBlind) {
            // A handle takes its operands as they are, whatever the descriptor says.
            pass(type, owner.startsWith("java/lang/invoke/"), kind);
        }
        if (!isBlind
                && !owner.startsWith("[")
                && (!getsClass || String.valueOf(receiver).startsWith("["))) {
            flow(receiver, owner, kind);
        }
        if (UNINITIALIZED_THIS.equals(receiver) && !ROOTS.contains(owner)) {
            flow(summary.owner, owner, kind);
        }
        super.visitMethodInsn(opcode, owner, name, type, onInterface);
        if (getsClass && mayBeOfProgram(nameOf(receiver))) {
            summary.add(Reference.Kind.CLASS_TEST, String.valueOf(nameOf(receiver)), "", "");
            stack.set(stack.size() - 1, CLASS_OF + nameOf(receiver));
        } else if (first instanceof String && (method.endsWith(".requireNonNull") || method.endsWith("Class.cast"))) {
            stack.set(stack.size() - 1, first);
        }
    }

    private void pass(String type, boolean asObjects, Reference.Kind kind) {
        int depth = (Type.getArgumentsAndReturnSizes(type) >> 2) - 1;
        for (Type parameter : type.indexOf(';') < 0 ? new Type[0] : Type.getArgumentTypes(type)) {
            depth -= parameter.getSize();
            if (parameter.getSort() >= Type.ARRAY) {
                flow(peek(depth), asObjects ? OBJECT : Names.elementOf(parameter.getInternalName()), kind);
            }
        }
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
        switch (bootstrap.getOwner()) {
            case "java/lang/runtime/SwitchBootstraps" -> {}
            case "java/lang/invoke/StringConcatFactory" -> pass(type, true, Reference.Kind.PRINT);
            case "java/lang/invoke/LambdaMetafactory" -> {
                pass(type, false, Reference.Kind.ESCAPE);
                adapt(type, (Type) arguments[0], (Handle) arguments[1], (Type) arguments[2]);
            }
            case "java/lang/runtime/ObjectMethods" -> {
                for (Object argument : name.equals("toString") ? arguments : new Object[0]) {
                    if (argument instanceof Handle getter) {
                        Names.classesIn(getter.getDesc(), true).forEach(it -> flow(it, OBJECT, Reference.Kind.PRINT));
                    }
                }
            }
            default -> pass(type, true, Reference.Kind.ESCAPE);
        }
        super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
    }

    /** A lambda passes what it has captured and is given on to its body, and the result back. */
    private void adapt(String site, Type erased, Handle body, Type instantiated) {
        List<Type> given = new ArrayList<>(List.of(Type.getArgumentTypes(site)));
        given.addAll(List.of(instantiated.getArgumentTypes()));
        List<Type> taken = new ArrayList<>(List.of(Type.getArgumentTypes(body.getDesc())));
        if (taken.size() < given.size()) {
            taken.addFirst(Type.getObjectType(body.getOwner()));
        }
        for (int i = 0; i < Math.min(given.size(), taken.size()); i++) {
            flow(given.get(i).getSort() >= Type.ARRAY ? given.get(i).getInternalName() : null, taken.get(i));
        }
        Type result = body.getTag() == H_NEWINVOKESPECIAL
                ? Type.getObjectType(body.getOwner())
                : Type.getReturnType(body.getDesc());
        flow(result.getSort() >= Type.ARRAY ? result.getInternalName() : null, erased.getReturnType());
    }

    @Override
    public void visitEnd() {
        put.forEach((place, types) -> {
            for (String target : listed.getOrDefault(place, Set.of())) {
                types.forEach(type -> flow(type, target, Reference.Kind.MERGE));
            }
        });
        super.visitEnd();
    }
}
