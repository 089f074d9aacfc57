package dev.phin.bytecode;

import dev.phin.ir.CallSite;
import dev.phin.ir.Constant;
import dev.phin.ir.Member;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Turns ASM's constants into the IR's, and back. */
public final class Constants {
    private Constants() {}

    public static Constant lift(Object constant) {
        return switch (constant) {
            case String text -> new Constant.Text(text);
            case Integer number -> Constant.Numeric.of(number.intValue());
            case Long number -> Constant.Numeric.of(number.longValue());
            case Float number -> Constant.Numeric.of(number.floatValue());
            case Double number -> Constant.Numeric.of(number.doubleValue());
            case org.objectweb.asm.Type type ->
                type.getSort() == org.objectweb.asm.Type.METHOD
                        ? new Constant.MethodType(type.getDescriptor())
                        : new Constant.ClassName(type.getInternalName());
            case Handle handle -> lift(handle);
            default -> lift((ConstantDynamic) constant);
        };
    }

    private static Constant lift(ConstantDynamic dynamic) {
        List<Constant> arguments = new ArrayList<>();
        for (int i = 0; i < dynamic.getBootstrapMethodArgumentCount(); i++) {
            arguments.add(lift(dynamic.getBootstrapMethodArgument(i)));
        }
        return new Constant.Dynamic(
                dynamic.getName(), dynamic.getDescriptor(), lift(dynamic.getBootstrapMethod()), arguments);
    }

    public static CallSite lift(InvokeDynamicInsnNode call) {
        List<Constant> arguments = new ArrayList<>(call.bsmArgs.length);
        for (Object argument : call.bsmArgs) {
            arguments.add(lift(argument));
        }
        return new CallSite(call.name, call.desc, lift(call.bsm), arguments);
    }

    private static Constant.Handle lift(Handle handle) {
        return new Constant.Handle(
                handle.getTag(),
                new Member(handle.getOwner(), handle.getName(), handle.getDesc(), handle.isInterface()));
    }

    /** Null has no form in the constant pool. */
    public static Object lower(Constant constant) {
        return switch (constant) {
            case Constant.Text(String value) -> value;
            case Constant.Numeric number -> lower(number);
            case Constant.ClassName(String name) -> org.objectweb.asm.Type.getObjectType(name);
            case Constant.MethodType(String descriptor) -> org.objectweb.asm.Type.getMethodType(descriptor);
            case Constant.Handle handle -> lower(handle);
            case Constant.Dynamic(var name, var descriptor, var bootstrap, var arguments) ->
                new ConstantDynamic(name, descriptor, lower(bootstrap), lower(arguments));
            case Constant.Null _ -> throw new IllegalArgumentException("null is in no constant pool");
        };
    }

    public static Handle lower(Constant.Handle handle) {
        Member member = handle.member();
        return new Handle(handle.kind(), member.owner(), member.name(), member.descriptor(), member.onInterface());
    }

    public static Object[] lower(List<Constant> constants) {
        Object[] lowered = new Object[constants.size()];
        for (int i = 0; i < lowered.length; i++) {
            lowered[i] = lower(constants.get(i));
        }
        return lowered;
    }

    private static Object lower(Constant.Numeric number) {
        return switch (number.type().kind()) {
            case INT -> number.asInt();
            case LONG -> number.bits();
            case FLOAT -> number.asFloat();
            default -> number.asDouble();
        };
    }
}
