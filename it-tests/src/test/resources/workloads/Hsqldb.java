// library: org.hsqldb:hsqldb:2.7.4
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;

/** Sums built-in functions over a table in memory. */
public class Hsqldb implements Callable<Object> {
    private final Connection database = DriverManager.getConnection("jdbc:hsqldb:mem:readings");

    public Hsqldb() throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute("CREATE TABLE readings (n INT)");
            statement.execute("INSERT INTO readings SELECT * FROM UNNEST(SEQUENCE_ARRAY(1, 5000, 1))");
        }
    }

    @Override
    public Object call() throws Exception {
        try (Statement statement = database.createStatement();
                ResultSet sums = statement.executeQuery(
                        "SELECT SUM(BITAND(n, 12) + BITXOR(n, 5) + SIGN(n - 99)), SUM(RADIANS(n)) FROM readings")) {
            sums.next();
            return sums.getLong(1) + " " + sums.getDouble(2);
        }
    }
}
