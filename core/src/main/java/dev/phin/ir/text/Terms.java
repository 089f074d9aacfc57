package dev.phin.ir.text;

import dev.phin.ir.CallSite;
import dev.phin.ir.Constant;
import dev.phin.ir.Member;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the types, constants and references that {@link Spelling} writes. */
final class Terms {
    record Signature(String name, String descriptor) {}

    private static final int MAX_NESTING = 256;
    private static final Pattern INTEGER = Pattern.compile("[-+]?(\\d+|0x\\p{XDigit}+)[lL]?");
    private static final Pattern REAL = Pattern.compile("[-+]?(NaN|Infinity|\\d++\\.?\\d*+([eE][-+]?\\d+)?)[fFdD]?");

    private final Lexer in;
    private int nesting;

    Terms(Lexer in) {
        this.in = in;
    }

    int flags(List<String> names) {
        int access = 0;
        while (true) {
            int bit = 0;
            while (bit < Integer.SIZE && !acceptFlag(bit, names)) {
                bit++;
            }
            if (bit == Integer.SIZE) {
                return access;
            }
            access |= 1 << bit;
        }
    }

    private boolean acceptFlag(int bit, List<String> names) {
        return in.peek() == '0'
                ? in.accept("0x" + Integer.toHexString(1 << bit))
                : bit < names.size() && !names.get(bit).isEmpty() && in.accept(names.get(bit));
    }

    Type type() {
        for (Type type : Syntax.SIMPLE_TYPES) {
            if (in.accept(type.name())) {
                return type;
            }
        }
        if (in.accept("uninitialized_this")) {
            return Type.uninitializedThis(className());
        }
        return in.accept("uninitialized") ? Type.uninitialized(className()) : Type.reference(className());
    }

    String className() {
        int start = in.position();
        String name = in.peek() == '[' ? in.descriptor() : in.name("a class");
        if (name.isEmpty()) {
            throw in.error(start, "a class needs a name");
        }
        return name.charAt(0) == '[' ? in.checkedDescriptor(name, start) : name;
    }

    String descriptor(boolean ofMethod) {
        int start = in.position();
        String descriptor = in.descriptor();
        if (descriptor.startsWith("(") != ofMethod) {
            throw in.error(start, "expected the descriptor of a " + (ofMethod ? "method" : "field"));
        }
        return descriptor;
    }

    Signature signature(boolean ofMethod) {
        String name = in.name(ofMethod ? "a method's name" : "a field's name");
        if (in.peek() != '(' && !in.accept(':')) {
            throw in.expected(ofMethod ? "a descriptor such as (II)V" : "':' and a descriptor");
        }
        return new Signature(name, descriptor(ofMethod));
    }

    Member member(boolean isMethod, boolean interfaceIsImplied) {
        boolean onInterface = in.accept("interface") || interfaceIsImplied;
        String owner = className();
        in.expect('.');
        Signature signature = signature(isMethod);
        return new Member(owner, signature.name(), signature.descriptor(), onInterface);
    }

    /** A call site, or with a field's descriptor the parts of a dynamic constant. */
    CallSite linkage(boolean ofMethod) {
        if (++nesting > MAX_NESTING) {
            throw in.error(in.position(), "constants are nested too deeply");
        }
        Signature signature = signature(ofMethod);
        in.expect("by");
        Constant.Handle bootstrap = handle();
        List<Constant> arguments = new ArrayList<>();
        in.expect('{');
        if (in.peek() != '}') {
            do {
                arguments.add(constant());
            } while (in.accept(','));
        }
        in.expect('}');
        nesting--;
        return new CallSite(signature.name(), signature.descriptor(), bootstrap, List.copyOf(arguments));
    }

    Constant constant() {
        if (in.accept("class")) {
            return new Constant.ClassName(className());
        } else if (in.accept("method_type")) {
            return new Constant.MethodType(descriptor(true));
        } else if (in.accept("handle")) {
            return handle();
        } else if (in.accept("dynamic")) {
            CallSite it = linkage(false);
            return new Constant.Dynamic(it.name(), it.descriptor(), it.bootstrap(), it.arguments());
        }
        Constant literal = literal();
        if (literal == null) {
            throw in.expected("a constant");
        }
        return literal;
    }

    /** Null, with nothing read, if no literal is next. */
    @Nullable
    Constant literal() {
        if (in.peek() == '"') {
            return new Constant.Text(in.string());
        }
        int start = in.position();
        String word = in.word();
        if (word.equals("null")) {
            return Constant.Null.NULL;
        }
        if (word.isEmpty() || Syntax.isIdentifier(Syntax.stem(word))) {
            in.returnTo(start);
            return null;
        }
        try {
            if (INTEGER.matcher(word).matches()) {
                return integer(word);
            } else if (REAL.matcher(word).matches()) {
                return real(word);
            }
        } catch (NumberFormatException e) {
            throw in.error(start, "this number does not fit its type");
        }
        in.returnTo(start);
        throw in.expected("a value");
    }

    <E extends Enum<E>> E oneOf(E[] choices) {
        List<String> words = new ArrayList<>();
        for (E choice : choices) {
            words.add(Syntax.spell(choice));
        }
        return choices[indexAmong(words)];
    }

    private int indexAmong(List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            if (in.accept(words.get(i))) {
                return i;
            }
        }
        throw in.expected("one of " + String.join(", ", words));
    }

    private Constant.Handle handle() {
        int kind = indexAmong(Syntax.HANDLE_KINDS) + 1;
        return new Constant.Handle(kind, member(kind > 4, false));
    }

    private static Constant integer(String word) {
        boolean isLong = word.endsWith("L") || word.endsWith("l");
        String digits = isLong ? word.substring(0, word.length() - 1) : word;
        if (digits.startsWith("0x")) {
            return isLong
                    ? Constant.Numeric.of(Long.parseUnsignedLong(digits.substring(2), 16))
                    : Constant.Numeric.of(Integer.parseUnsignedInt(digits.substring(2), 16));
        }
        int radix = digits.contains("0x") ? 16 : 10;
        digits = digits.replace("0x", "");
        return isLong
                ? Constant.Numeric.of(Long.parseLong(digits, radix))
                : Constant.Numeric.of(Integer.parseInt(digits, radix));
    }

    private Constant real(String word) {
        boolean isFloat = word.endsWith("f") || word.endsWith("F");
        if (word.startsWith("NaN") && in.accept('(')) {
            long bits = Long.parseUnsignedLong(in.word().replace("0x", ""), 16);
            in.expect(')');
            return isFloat ? new Constant.Numeric(Type.FLOAT, (int) bits) : new Constant.Numeric(Type.DOUBLE, bits);
        }
        String digits =
                "fFdD".indexOf(word.charAt(word.length() - 1)) < 0 ? word : word.substring(0, word.length() - 1);
        return isFloat
                ? Constant.Numeric.of(Float.parseFloat(digits))
                : Constant.Numeric.of(Double.parseDouble(digits));
    }
}
