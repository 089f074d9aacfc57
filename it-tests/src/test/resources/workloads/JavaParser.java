// library: com.github.javaparser:javaparser-core:3.28.2
import com.github.javaparser.ParserConfiguration;
import java.util.concurrent.Callable;

/** Parses a Java class. */
public class JavaParser implements Callable<Object> {
    private final StringBuilder source = new StringBuilder("package shop; import java.util.List; class Catalog {\n");

    public JavaParser() {
        for (int i = 0; i < 100; i++) {
            source.append("/** Finds the products of a department. */ @Deprecated protected List<String> products" + i)
                    .append("(String department, int limit) { return lookup(department, \"by name\", limit * 2); }\n");
        }
        source.append("}");
    }

    @Override
    public Object call() throws Exception {
        ParserConfiguration raw = new ParserConfiguration().setLanguageLevel(null).setAttributeComments(false);
        return new com.github.javaparser.JavaParser(raw).parse(source.toString()).getResult().get().hashCode();
    }
}
