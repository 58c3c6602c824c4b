from openenv.core.mcp_client import MCPToolClient


class VaultEnv(MCPToolClient):
    pass
