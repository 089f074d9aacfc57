package dev.phin.shrink.program;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Collects what the code of one method uses. */
final class CodeSummary extends MethodVisitor implements Opcodes {
    /** These tell nothing about a class's members, and do not let its name or its object go anywhere. */
    private static final Set<String> HARMLESS =
            Set.of("desiredAssertionStatus", "getClassLoader", "isAssignableFrom", "isInstance", "cast");

    /** These tell only its name or its place. */
    private static final Set<String> NAMING = Set.of(
            "getModule",
            "getPackage",
            "getPackageName",
            "getProtectionDomain",
            "getResource",
            "getResourceAsStream",
            "getSimpleName");

    private static final Set<String> COMPARISONS =
            Set.of("equals", "equalsIgnoreCase", "startsWith", "endsWith", "contains", "indexOf");

    final String owner;
    final Set<Reference> references = new LinkedHashSet<>();

    /** The class literal that was pushed last, until the next instructions show what it is for. */
    private @Nullable String literal;

    private boolean isLiteralOnTop;
    private final Set<String> framed = new HashSet<>();

    /** The same for a string. */
    private @Nullable String text;

    CodeSummary(String owner) {
        super(ASM9);
        this.owner = owner;
    }

    void add(Reference.Kind kind, String owner, String name, String descriptor) {
        references.add(new Reference(kind, owner, name, descriptor));
    }

    private void addClass(Reference.Kind kind, String name) {
        String element = Names.elementOf(name);
        if (element != null) {
            add(kind, element, "", "");
        }
    }

    private void addTest(String name) {
        if (!name.startsWith("java/")) {
            addClass(Reference.Kind.TYPE_TEST, name);
        }
    }

    private void addTypes(String descriptor) {
        for (String name : Names.classesIn(descriptor, descriptor.charAt(0) != '(')) {
            addClass(Reference.Kind.TYPE, name);
        }
    }

    private void settleText(boolean escapes) {
        if (text != null) {
            add(escapes ? Reference.Kind.STRING : Reference.Kind.WORDS, "", text, "");
            text = null;
        }
    }

    private void settleLiteral(boolean escapes) {
        settleText(true);
        if (literal != null) {
            addClass(escapes ? Reference.Kind.LITERAL : Reference.Kind.TYPE, literal);
            literal = null;
        }
    }

    /** A literal may have one argument pushed after it. */
    private void push() {
        settleText(true);
        if (!isLiteralOnTop) {
            settleLiteral(true);
        }
        isLiteralOnTop = false;
    }

    @Override
    public void visitInsn(int opcode) {
        settleLiteral(true);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        settleLiteral(true);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        if (opcode == ALOAD) {
            push();
        } else {
            settleLiteral(true);
        }
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        settleLiteral(opcode != IF_ACMPEQ && opcode != IF_ACMPNE);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        settleLiteral(true);
        addClass(opcode == NEW ? Reference.Kind.NEW : Reference.Kind.TYPE, type);
        if (opcode != NEW) {
            addTest(type);
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        visitTypeInsn(ANEWARRAY, descriptor);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        settleLiteral(true);
        add(
                opcode == GETFIELD || opcode == GETSTATIC ? Reference.Kind.READ : Reference.Kind.WRITE,
                owner,
                name,
                descriptor);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
        boolean compares = owner.equals("java/lang/String") && COMPARISONS.contains(name);
        boolean complains = name.equals("<init>")
                ? owner.endsWith("Exception") || owner.endsWith("Error")
                : owner.equals("kotlin/jvm/internal/Intrinsics") && name.startsWith("check");
        boolean joins = owner.startsWith("java/lang/String")
                && (name.equals("append") || name.equals("concat") || name.equals("<init>"));
        if (text != null && joins && text.indexOf(' ') < 0) {
            add(Reference.Kind.STRING, "", text + '\1', ""); // as in the recipe of a concatenation
        }
        boolean logs = name.equals("getLogger") || name.equals("getLog");
        settleText(!compares && !complains && !logs);
        boolean isOfClass = owner.equals("java/lang/Class");
        if (!(isOfClass && isLiteralOnTop && name.equals("getName"))) {
            boolean takesOne = descriptor.indexOf(';') == descriptor.indexOf(')') - 1;
            boolean namesLogger = isLiteralOnTop && logs;
            boolean isReceiver = isOfClass && (isLiteralOnTop || takesOne);
            boolean isNamed = namesLogger || (isReceiver && NAMING.contains(name));
            if (isNamed && literal != null) {
                addClass(Reference.Kind.NAME, literal);
            }
            settleLiteral(!isNamed && !(isReceiver && HARMLESS.contains(name)));
        }
        if (name.equals("getClass")) {
            addClass(Reference.Kind.CLASS_TEST, this.owner);
        }
        if (owner.equals("java/lang/invoke/MethodHandles") && name.equals("lookup")) {
            addClass(Reference.Kind.NAME, this.owner);
        }
        if (owner.startsWith("[")) {
            addClass(Reference.Kind.TYPE, owner);
        } else {
            add(
                    opcode == INVOKESTATIC || opcode == INVOKESPECIAL
                            ? Reference.Kind.DIRECT_CALL
                            : Reference.Kind.VIRTUAL_CALL,
                    owner,
                    name,
                    descriptor);
        }
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        settleLiteral(true);
        addTypes(descriptor);
        addHandle(bootstrap);
        boolean isLambda = bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory");
        boolean isOfJdk = bootstrap.getOwner().startsWith("java/");
        if (isLambda) {
            addClass(Reference.Kind.LAMBDA, Type.getReturnType(descriptor).getInternalName());
        }
        if (!isOfJdk) {
            addConstant(name, Reference.Kind.LITERAL);
        }
        if (bootstrap.getName().equals("altMetafactory") && arguments[1] instanceof Handle body) {
            // One name stands for several methods, and a serial form may spell both names.
            add(Reference.Kind.MEMBER_NAME, "", name, "");
            add(Reference.Kind.MEMBER_NAME, "", body.getName(), "");
        }
        if (isOfJdk && name.equals("toString") && !isLambda) {
            addClass(Reference.Kind.NAME, owner); // a record prints it
        }
        for (Object argument : arguments) {
            addConstant(
                    argument,
                    isLambda ? Reference.Kind.LAMBDA : isOfJdk ? Reference.Kind.TYPE : Reference.Kind.LITERAL);
        }
    }

    @Override
    public void visitLdcInsn(Object value) {
        if (value instanceof Type type && type.getSort() != Type.METHOD) {
            settleLiteral(true);
            literal = type.getInternalName();
            addTest(literal);
            isLiteralOnTop = true;
        } else {
            push();
            if (value instanceof String string) {
                text = string;
            } else {
                addConstant(value, Reference.Kind.LITERAL);
            }
        }
    }

    private void addConstant(Object value, Reference.Kind ofClass) {
        if (value instanceof String text) {
            add(Reference.Kind.STRING, "", text, "");
        } else if (value instanceof Type type) {
            if (type.getSort() == Type.METHOD) {
                addTypes(type.getDescriptor());
            } else {
                addClass(ofClass, type.getInternalName());
                addTest(type.getInternalName());
            }
        } else if (value instanceof Handle handle) {
            addHandle(handle);
        } else if (value instanceof ConstantDynamic dynamic) {
            addTypes(dynamic.getDescriptor());
            addHandle(dynamic.getBootstrapMethod());
            if (dynamic.getBootstrapMethod().getName().matches(".*(Handle|StaticFinal)")) {
                addFieldOf(dynamic);
            }
            addConstant(dynamic.getName(), Reference.Kind.LITERAL);
            for (int i = 0; i < dynamic.getBootstrapMethodArgumentCount(); i++) {
                addConstant(dynamic.getBootstrapMethodArgument(i), Reference.Kind.LITERAL);
            }
        }
    }

    /** These bootstrap methods look a field up by the constant's name. */
    private void addFieldOf(ConstantDynamic dynamic) {
        add(Reference.Kind.MEMBER_NAME, "", dynamic.getName(), "");
        int count = dynamic.getBootstrapMethodArgumentCount();
        Object owner = count == 0 ? Type.getType(dynamic.getDescriptor()) : dynamic.getBootstrapMethodArgument(0);
        Object type = count < 2 ? Type.getType(dynamic.getDescriptor()) : dynamic.getBootstrapMethodArgument(1);
        if (owner instanceof Type holder) {
            List<String> descriptors = type instanceof Type known
                    ? List.of(known.getDescriptor())
                    : List.of("Z", "B", "C", "S", "I", "J", "F", "D");
            for (String descriptor : descriptors) {
                addHandle(new Handle(H_PUTFIELD, holder.getInternalName(), dynamic.getName(), descriptor, false));
            }
        }
    }

    private void addHandle(Handle handle) {
        if (handle.getOwner().startsWith("[")) {
            addClass(Reference.Kind.TYPE, handle.getOwner());
            return;
        }
        Reference.Kind kind = switch (handle.getTag()) {
            case H_GETFIELD, H_GETSTATIC -> Reference.Kind.READ;
            case H_PUTFIELD, H_PUTSTATIC -> Reference.Kind.WRITE;
            case H_INVOKEVIRTUAL, H_INVOKEINTERFACE -> Reference.Kind.VIRTUAL_CALL;
            default -> Reference.Kind.DIRECT_CALL;
        };
        if (handle.getTag() == H_NEWINVOKESPECIAL) {
            addClass(Reference.Kind.NEW, handle.getOwner());
        }
        add(kind, handle.getOwner(), handle.getName(), handle.getDesc());
        add(Reference.Kind.HANDLE, handle.getOwner(), handle.getName(), handle.getDesc());
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
        if (type != null) {
            addClass(Reference.Kind.TYPE, type);
        }
    }

    /** The verifier may load what a frame names. */
    @Override
    public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
        settleLiteral(true);
        for (int i = 0; i < (type == F_CHOP ? 0 : localCount + stackCount); i++) {
            if ((i < localCount ? locals[i] : stack[i - localCount]) instanceof String name && framed.add(name)) {
                addClass(Reference.Kind.TYPE, name);
            }
        }
    }
}
