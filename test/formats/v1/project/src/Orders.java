import java.sql.SQLException;
import java.sql.Statement;
import javax.servlet.http.HttpServletRequest;

class Orders {
    void remove(HttpServletRequest request, Statement statement) throws SQLException {
        String id = request.getParameter("id");
        statement.executeUpdate("DELETE FROM orders WHERE id = " + id);
    }
}
