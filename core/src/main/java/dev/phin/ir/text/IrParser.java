package dev.phin.ir.text;

import dev.phin.ir.Access;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Member;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads IR text. It checks the syntax and resolves names; whether the result is valid IR is the verifier's job. */
public final class IrParser {
    private static final String DEFAULT_CLASS = "Test";
    private static final int DEFAULT_VERSION = 61;

    private final Lexer in;
    private final Terms terms;
    private final Supplier<Hierarchy> hierarchies;
    private final Names names;
    private final List<ClassUnit> units = new ArrayList<>();
    private final Map<Terms.Signature, Function> functions = new HashMap<>();

    private IrParser(String text, Supplier<Hierarchy> hierarchies, Names names) {
        this.in = new Lexer(text);
        this.terms = new Terms(in);
        this.hierarchies = hierarchies;
        this.names = names;
    }

    /** The one class of the text, which knows nothing of others. Throws {@link SyntaxException}. */
    public static ClassUnit parse(String text) {
        return parse(text, Hierarchy.EMPTY, new Names());
    }

    /** The one class of the text. The names that the text uses are put into {@code names}. */
    public static ClassUnit parse(String text, Hierarchy hierarchy, Names names) {
        List<ClassUnit> units = parseAll(text, () -> hierarchy, names);
        if (units.size() != 1) {
            throw new SyntaxException(1, 1, "expected one class, found " + units.size());
        }
        return units.getFirst();
    }

    /** Every class of the text, each with the next of the hierarchies. */
    public static List<ClassUnit> parseAll(String text, Supplier<Hierarchy> hierarchies, Names names) {
        IrParser parser = new IrParser(text, hierarchies, names);
        while (parser.in.skipBlankLines()) {
            parser.item();
            parser.in.endLine();
        }
        return parser.units;
    }

    private void item() {
        int start = in.position();
        if (in.accept("phin-ir")) {
            int version = in.integer("a version", 0, Integer.MAX_VALUE);
            if (version != Syntax.VERSION) {
                throw in.error(start, "this is version " + version + " of the syntax; Phin reads " + Syntax.VERSION);
            }
        } else if (in.accept("class")) {
            classHeader();
        } else if (in.accept("field")) {
            declare(terms.flags(Syntax.FIELD_FLAGS), terms.signature(false), start);
        } else if (in.accept("method")) {
            declare(terms.flags(Syntax.METHOD_FLAGS), terms.signature(true), start);
        } else {
            function();
        }
    }

    private void classHeader() {
        int access = terms.flags(Syntax.CLASS_FLAGS);
        String name = terms.className();
        String superName = in.accept("extends") ? in.name("a class") : Type.OBJECT.name();
        List<String> interfaces = new ArrayList<>();
        if (in.accept("implements")) {
            do {
                interfaces.add(terms.className());
            } while (in.accept(','));
        }
        int version = in.accept("version") ? in.integer("a class version", 0, 0xffff) : DEFAULT_VERSION;
        begin(name, superName, version, access);
        unit().interfaces().addAll(interfaces);
        if (in.accept("annotated")) {
            unit().markAnnotated();
        }
    }

    private void begin(String name, String superName, int version, int access) {
        units.add(new ClassUnit(name, superName, version, access, hierarchies.get()));
        functions.clear();
    }

    private ClassUnit unit() {
        if (units.isEmpty()) {
            begin(DEFAULT_CLASS, Type.OBJECT.name(), DEFAULT_VERSION, Access.PUBLIC);
        }
        return units.getLast();
    }

    private void declare(int access, Terms.Signature it, int position) {
        ClassUnit unit = unit();
        boolean onInterface = it.descriptor().startsWith("(") && unit.isInterface();
        if (unit.declarationOf(new Member(unit.name(), it.name(), it.descriptor(), onInterface)) != null) {
            throw in.error(position, Spelling.signature(it.name(), it.descriptor()) + " is declared twice");
        }
        unit.declare(new ClassUnit.Declaration(access, it.name(), it.descriptor(), in.accept("annotated")));
    }

    private void function() {
        int start = in.position();
        int access = terms.flags(Syntax.METHOD_FLAGS);
        Terms.Signature signature = terms.signature(true);
        declare(access, signature, start);
        Function function = new Function(unit(), access, signature.name(), signature.descriptor());
        if (in.accept("size")) {
            function.setInputSize(in.integer("a size", 0, Integer.MAX_VALUE));
        }
        if (in.accept("from")) {
            int position = in.position();
            Function origin = functions.get(terms.signature(true));
            if (origin == null) {
                throw in.error(position, "no such function comes before this one");
            }
            function.setOrigin(origin);
        }
        in.expect('{');
        new BodyParser(in, terms, function, names.in(function)).parse();
        functions.put(signature, function);
        unit().add(function);
    }
}
