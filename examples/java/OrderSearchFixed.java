import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Answers the search form on a customer's order history page. */
public final class OrderSearchFixed {
    private final Connection connection;

    public OrderSearchFixed(Connection connection) {
        this.connection = connection;
    }

    public List<String> search(long customerId, Map<String, String> form) throws SQLException {
        String status = form.getOrDefault("status", "open");
        String sql = "SELECT reference FROM orders WHERE customer_id = ? AND status = ?";
        if ("newest".equals(form.get("sort"))) {
            sql += " ORDER BY placed_at DESC";
        }

        List<String> references = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setLong(1, customerId);
            query.setString(2, status);
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    references.add(rows.getString("reference"));
                }
            }
        }
        return references;
    }
}
