// library: com.github.jsqlparser:jsqlparser:4.4
import java.util.concurrent.Callable;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;

/** Parses a script of SQL statements and prints it again. */
public class JSqlParser implements Callable<Object> {
    private final StringBuilder script = new StringBuilder();

    public JSqlParser() {
        for (int i = 0; i < 30; i++) {
            script.append("SELECT customer_name, order_total_" + i + " FROM customer_orders WHERE shipping_region = ")
                    .append("'north and north-east' AND order_total > " + i + ".50 ORDER BY customer_name;\n")
                    .append("ALTER TABLE customer_orders ADD COLUMN delivery_note_" + i + " VARCHAR(200);\n");
        }
    }

    @Override
    public Object call() throws Exception {
        return CCJSqlParserUtil.parseStatements(script.toString()).toString();
    }
}
