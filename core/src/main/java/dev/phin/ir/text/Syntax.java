package dev.phin.ir.text;

import dev.phin.ir.Descriptors;
import dev.phin.ir.Element;
import dev.phin.ir.Inst;
import dev.phin.ir.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the printer and the parser must agree on. */
public final class Syntax {
    /** Raised whenever older text would be misread. */
    public static final int VERSION = 1;

    // Flags by bit, from the lowest. An empty name has no meaning there and is written as a number.
    static final List<String> CLASS_FLAGS =
            words("public,,,,final,super,,,,interface,abstract,,synthetic,annotation,enum,module,record,deprecated");
    static final List<String> FIELD_FLAGS =
            words("public,private,protected,static,final,,volatile,transient,,,,,synthetic,,enum,,,deprecated");
    static final List<String> METHOD_FLAGS = words("public,private,protected,static,final,synchronized,bridge,varargs,"
            + "native,,abstract,strict,synthetic,,,,,deprecated");

    /** By the JVM's reference kind, less one. */
    static final List<String> HANDLE_KINDS = words("get_field,get_static,put_field,put_static,invoke_virtual,"
            + "invoke_static,invoke_special,new,invoke_interface");

    static final List<Type> SIMPLE_TYPES = List.of(Type.VOID, Type.INT, Type.LONG, Type.FLOAT, Type.DOUBLE, Type.NULL);

    private static final Set<String> NOT_VALUES =
            Set.copyOf(words("null,NaN,NaNf,Infinity,Infinityf,aliased,then,else,case,default"));
    private static final Set<String> NOT_CLASSES = new HashSet<>(
            words("void,int,long,float,double,null,uninitialized,uninitialized_this,any,annotated,extends,version"));

    static {
        NOT_CLASSES.addAll(CLASS_FLAGS);
    }

    private Syntax() {}

    static String quote(String text) {
        return '"' + escape(text) + '"';
    }

    /** The text as it stands in a string literal, where nothing is invisible or can steer a terminal. */
    public static String escape(String text) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int escape = "\"\\\n\r\t".indexOf(c);
            if (escape >= 0) {
                out.append('\\').append("\"\\nrt".charAt(escape));
            } else if (c >= ' ' && c <= '~') {
                out.append(c);
            } else {
                out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            }
        }
        return out.toString();
    }

    static String spell(Enum<?> word) {
        return word.name().toLowerCase(Locale.ROOT);
    }

    static boolean isValueChar(char c) {
        return isLetter(c) || (c >= '0' && c <= '9') || c == '_' || c == '$';
    }

    static boolean isNameChar(char c) {
        return isValueChar(c) || c == '/' || c == '<' || c == '>' || c == '-';
    }

    /** Can it name a value, a variable or a block? */
    static boolean isIdentifier(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!isValueChar(word.charAt(i))) {
                return false;
            }
        }
        return !word.isEmpty() && !Character.isDigit(word.charAt(0)) && !NOT_VALUES.contains(word);
    }

    /** The part of a value's name that names its variable. */
    static String stem(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? name : name.substring(0, dot);
    }

    static String memberName(String name) {
        return !name.isEmpty() && !name.startsWith("0x") && holdsOnlyNameCharsOr(name, "") ? name : quote(name);
    }

    static String className(String name) {
        if (name.startsWith("[")) {
            return descriptor(name);
        }
        return NOT_CLASSES.contains(name) ? quote(name) : memberName(name);
    }

    static String descriptor(String descriptor) {
        boolean plain = holdsOnlyNameCharsOr(descriptor, "[;()")
                && descriptor.lastIndexOf('(') <= 0
                && descriptor.indexOf(')') == descriptor.lastIndexOf(')')
                && (descriptor.startsWith("(") || descriptor.indexOf(')') < 0);
        return plain ? descriptor : quote(descriptor);
    }

    /** The result type that an instruction has unless its text gives another; null if its text must. */
    static @Nullable Type impliedType(Inst inst) {
        Type first = inst.operandCount() == 0 ? Type.INT : inst.operand(0).type();
        return switch (inst.op()) {
            case ADD, SUB, MUL, DIV, REM, NEG, SHL, SHR, USHR, AND, OR, XOR -> first;
            case CONVERT -> null;
            case TO_BYTE, TO_CHAR, TO_SHORT, CMP, CMPL, CMPG, ARRAY_LENGTH, INSTANCE_OF -> Type.INT;
            case LDC -> inst.constant().type();
            case NEW -> Type.uninitialized(inst.className());
            case INIT -> Type.reference(first.name());
            case NEW_ARRAY, CHECK_CAST -> Type.reference(inst.className());
            case ARRAY_LOAD ->
                inst.element() == Element.REFERENCE && (first.isArray() || first.kind() == Type.Kind.NULL)
                        ? first.element()
                        : inst.element().type();
            case GET_FIELD, GET_STATIC -> Type.of(inst.member().descriptor());
            case INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_STATIC, INVOKE_INTERFACE ->
                Descriptors.result(inst.member().descriptor());
            case INVOKE_DYNAMIC -> Descriptors.result(inst.callSite().descriptor());
            case CAUGHT -> Type.THROWABLE;
            case ARRAY_STORE, PUT_FIELD, PUT_STATIC, MONITOR_ENTER, MONITOR_EXIT, RELEASE, HOLD -> Type.VOID;
            case GOTO, IF, SWITCH, RETURN, THROW -> Type.VOID;
        };
    }

    // ASCII only, so that the text survives any terminal's or pipe's encoding.
    private static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    private static boolean holdsOnlyNameCharsOr(String text, String others) {
        for (int i = 0; i < text.length(); i++) {
            if (!isNameChar(text.charAt(i)) && others.indexOf(text.charAt(i)) < 0) {
                return false;
            }
        }
        return true;
    }

    private static List<String> words(String list) {
        return List.of(list.split(",", -1));
    }
}
