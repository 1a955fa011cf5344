BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('a8f7c2d654e9');
CREATE TABLE "assessments" (
	assessment_id VARCHAR(50) NOT NULL, 
	trace_id VARCHAR(50) NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	assessment_type VARCHAR(20) NOT NULL, 
	value TEXT NOT NULL, 
	error TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	source_type VARCHAR(50) NOT NULL, 
	source_id VARCHAR(250), 
	run_id VARCHAR(32), 
	span_id VARCHAR(50), 
	rationale TEXT, 
	overrides VARCHAR(50), 
	valid BOOLEAN NOT NULL, 
	assessment_metadata TEXT, 
	experiment_id INTEGER, 
	trace_timestamp_ms BIGINT, 
	aggregate_value FLOAT, 
	is_numeric_value BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT assessments_pk PRIMARY KEY (assessment_id), 
	CONSTRAINT fk_assessments_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE budget_policies (
	budget_policy_id VARCHAR(36) NOT NULL, 
	budget_unit VARCHAR(32) NOT NULL, 
	budget_amount FLOAT NOT NULL, 
	duration_unit VARCHAR(32) NOT NULL, 
	duration_value INTEGER NOT NULL, 
	target_scope VARCHAR(32) NOT NULL, 
	budget_action VARCHAR(32) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, target_value VARCHAR(255), 
	CONSTRAINT budget_policies_pk PRIMARY KEY (budget_policy_id)
);
CREATE TABLE "datasets" (
	dataset_uuid VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	digest VARCHAR(36) NOT NULL, 
	dataset_source_type VARCHAR(36) NOT NULL, 
	dataset_source TEXT NOT NULL, 
	dataset_schema TEXT, 
	dataset_profile TEXT, 
	CONSTRAINT dataset_pk PRIMARY KEY (experiment_id, name, digest), 
	CONSTRAINT fk_datasets_experiment_id_experiments FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_bindings (
	endpoint_id VARCHAR(36) NOT NULL, 
	resource_type VARCHAR(50) NOT NULL, 
	resource_id VARCHAR(255) NOT NULL, 
	created_at BIGINT NOT NULL, 
	created_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), display_name VARCHAR(255), 
	CONSTRAINT endpoint_bindings_pk PRIMARY KEY (endpoint_id, resource_type, resource_id), 
	CONSTRAINT fk_endpoint_bindings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_model_mappings (
	mapping_id VARCHAR(36) NOT NULL, 
	endpoint_id VARCHAR(36) NOT NULL, 
	model_definition_id VARCHAR(36) NOT NULL, 
	weight FLOAT NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, linkage_type VARCHAR(64) DEFAULT 'PRIMARY' NOT NULL, fallback_order INTEGER, 
	CONSTRAINT endpoint_model_mappings_pk PRIMARY KEY (mapping_id), 
	CONSTRAINT fk_endpoint_model_mappings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_endpoint_model_mappings_model_definition_id FOREIGN KEY(model_definition_id) REFERENCES model_definitions (model_definition_id)
);
CREATE TABLE endpoint_tags (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	endpoint_id VARCHAR(36) NOT NULL, 
	CONSTRAINT endpoint_tag_pk PRIMARY KEY ("key", endpoint_id), 
	CONSTRAINT fk_endpoint_tags_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE "endpoints" (
	endpoint_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	routing_strategy VARCHAR(64), 
	fallback_config_json TEXT, 
	experiment_id INTEGER, 
	usage_tracking BOOLEAN DEFAULT '0' NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, exclude_content BOOLEAN DEFAULT '0' NOT NULL, 
	CONSTRAINT endpoints_pk PRIMARY KEY (endpoint_id), 
	CONSTRAINT fk_endpoints_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE SET NULL, 
	CONSTRAINT uq_endpoints_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE entity_associations (
	association_id VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, 
	created_time BIGINT, 
	CONSTRAINT entity_associations_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE "evaluation_dataset_records" (
	dataset_record_id VARCHAR(36) NOT NULL, 
	dataset_id VARCHAR(36) NOT NULL, 
	inputs JSON NOT NULL, 
	expectations JSON, 
	tags JSON, 
	source JSON, 
	source_id VARCHAR(36), 
	source_type VARCHAR(255), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	input_hash VARCHAR(64) NOT NULL, outputs JSON, 
	CONSTRAINT evaluation_dataset_records_pk PRIMARY KEY (dataset_record_id), 
	CONSTRAINT fk_evaluation_dataset_records_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE, 
	CONSTRAINT unique_dataset_input UNIQUE (dataset_id, input_hash)
);
CREATE TABLE evaluation_dataset_tags (
	dataset_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(255) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT evaluation_dataset_tags_pk PRIMARY KEY (dataset_id, "key"), 
	CONSTRAINT fk_evaluation_dataset_tags_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE
);
CREATE TABLE "evaluation_datasets" (
	dataset_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	schema TEXT, 
	profile TEXT, 
	digest VARCHAR(64), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT evaluation_datasets_pk PRIMARY KEY (dataset_id)
);
CREATE TABLE "experiment_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	experiment_id INTEGER NOT NULL, 
	CONSTRAINT experiment_tag_pk PRIMARY KEY ("key", experiment_id), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
INSERT INTO "experiment_tags" VALUES('mlflow.experimentKind','custom_model_development',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.0a31d4225b624f90809286f050071566','{"searchFilter": "tags.`mlflow.parentRunId` = ''0a31d4225b624f90809286f050071566''", "orderByKey": "metrics.`meshtune.score`", "orderByAsc": false, "selectedColumns": ["metrics.`meshtune.score`", "metrics.`meshtune.epochs`", "params.`layers`", "params.`lr`", "params.`momentum`", "params.`opt`", "tags.`meshtune.state`", "tags.`meshtune.origin`", "tags.`meshtune.reason`", "tags.`meshtune.feasible`"]}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.experimentKind','custom_model_development',2);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.2be5176adee1499c8b4f457ec1945240','{"searchFilter": "tags.`mlflow.parentRunId` = ''2be5176adee1499c8b4f457ec1945240''", "orderByKey": "metrics.`meshtune.score`", "orderByAsc": true, "selectedColumns": ["metrics.`meshtune.score`", "metrics.`meshtune.epochs`", "params.`x`", "tags.`meshtune.state`", "tags.`meshtune.origin`", "tags.`meshtune.reason`"]}',2);
CREATE TABLE "experiments" (
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	artifact_location VARCHAR(256), 
	lifecycle_stage VARCHAR(32), 
	creation_time BIGINT, 
	last_update_time BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT experiment_pk PRIMARY KEY (experiment_id), 
	CONSTRAINT experiments_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT uq_experiments_workspace_name UNIQUE (workspace, name)
);
INSERT INTO "experiments" VALUES(0,'Default','mlruns/0','active',1798878517997,1798878517997,'default');
INSERT INTO "experiments" VALUES(1,'étude','mlruns/1','active',1798878518997,1798878518997,'default');
INSERT INTO "experiments" VALUES(2,'ranked','mlruns/2','active',1798878519955,1798878519955,'default');
CREATE TABLE guardrail_configs (
	endpoint_id VARCHAR(36) NOT NULL, 
	guardrail_id VARCHAR(36) NOT NULL, 
	execution_order INTEGER, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrail_configs_pk PRIMARY KEY (endpoint_id, guardrail_id), 
	CONSTRAINT fk_guardrail_configs_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_guardrail_configs_guardrail_id FOREIGN KEY(guardrail_id) REFERENCES guardrails (guardrail_id) ON DELETE CASCADE
);
CREATE TABLE guardrails (
	guardrail_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	stage VARCHAR(32) NOT NULL, 
	action VARCHAR(32) NOT NULL, 
	action_endpoint_id VARCHAR(36), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrails_pk PRIMARY KEY (guardrail_id), 
	CONSTRAINT fk_guardrails_scorer_version FOREIGN KEY(scorer_id, scorer_version) REFERENCES scorer_versions (scorer_id, scorer_version), 
	CONSTRAINT fk_guardrails_action_endpoint_id FOREIGN KEY(action_endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE SET NULL
);
CREATE TABLE input_tags (
	input_uuid VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	value VARCHAR(500) NOT NULL, 
	CONSTRAINT input_tags_pk PRIMARY KEY (input_uuid, name)
);
CREATE TABLE inputs (
	input_uuid VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, step BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT inputs_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE issue_categories (
	issue_id VARCHAR(36) NOT NULL, 
	category_hash VARCHAR(64) NOT NULL, 
	category TEXT NOT NULL, 
	CONSTRAINT issue_categories_pk PRIMARY KEY (issue_id, category_hash), 
	CONSTRAINT fk_issue_categories_issue_id FOREIGN KEY(issue_id) REFERENCES issues (issue_id) ON DELETE CASCADE
);
CREATE TABLE issues (
	issue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	description TEXT NOT NULL, 
	status VARCHAR(50) NOT NULL, 
	severity VARCHAR(50), 
	root_causes TEXT, 
	source_run_id VARCHAR(32), 
	categories TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	created_by VARCHAR(255), last_seen_timestamp BIGINT, last_updated_by VARCHAR(255), metadata TEXT, 
	CONSTRAINT issues_pk PRIMARY KEY (issue_id), 
	CONSTRAINT fk_issues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT fk_issues_source_run_id FOREIGN KEY(source_run_id) REFERENCES runs (run_uuid) ON DELETE SET NULL
);
CREATE TABLE job_locks (
	lock_key VARCHAR(255) NOT NULL, 
	job_id VARCHAR(36) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	CONSTRAINT job_locks_pk PRIMARY KEY (lock_key), 
	CONSTRAINT fk_job_locks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE "jobs" (
	id VARCHAR(36) NOT NULL, 
	creation_time BIGINT NOT NULL, 
	job_name VARCHAR(500) NOT NULL, 
	params TEXT NOT NULL, 
	timeout FLOAT, 
	status INTEGER NOT NULL, 
	result TEXT, 
	retry_count INTEGER NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, status_details JSON, creator VARCHAR(255), executor_backend VARCHAR(255), lease_expires_at BIGINT, status_message TEXT, progress JSON, progress_updated_at BIGINT, token_hash VARCHAR(64), scoped_permissions JSON, next_attempt_at BIGINT, 
	CONSTRAINT jobs_pk PRIMARY KEY (id)
);
CREATE TABLE label_schemas (
	schema_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	type VARCHAR(16) NOT NULL, 
	instruction TEXT, 
	enable_comment BOOLEAN DEFAULT '0' NOT NULL, 
	input_type VARCHAR(32) NOT NULL, 
	input_config TEXT NOT NULL, 
	created_by VARCHAR(255), 
	created_time BIGINT NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	is_default BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT label_schemas_pk PRIMARY KEY (schema_id), 
	CONSTRAINT fk_label_schemas_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_label_schemas_exp_name UNIQUE (experiment_id, name)
);
CREATE TABLE "latest_metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT, 
	step BIGINT NOT NULL, 
	is_nan BOOLEAN NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT latest_metric_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "latest_metrics" VALUES('val/acc',0.9375,1798878519111,6,0,'0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "latest_metrics" VALUES('size',72.0,1798878519111,6,0,'0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',6.0,0,0,0,'0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "latest_metrics" VALUES('meshtune.score',0.9375,0,0,0,'0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "latest_metrics" VALUES('meshtune.trials',12.0,1798878519920,31,0,'0a31d4225b624f90809286f050071566');
INSERT INTO "latest_metrics" VALUES('best_val/acc',9.48797947175900602267e-01,1798878519920,31,0,'0a31d4225b624f90809286f050071566');
INSERT INTO "latest_metrics" VALUES('val/acc',9.48797947175900602267e-01,1798878519257,6,0,'c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "latest_metrics" VALUES('size',62.0,1798878519257,6,0,'c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',6.0,0,0,0,'c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "latest_metrics" VALUES('meshtune.score',9.48797947175900602267e-01,0,0,0,'c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',0.0,0,0,0,'3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "latest_metrics" VALUES('val/acc',8.65194128841942688978e-01,1798878519394,6,0,'11d060131b56470d982d4c594b51b9ce');
INSERT INTO "latest_metrics" VALUES('size',90.0,1798878519394,6,0,'11d060131b56470d982d4c594b51b9ce');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',6.0,0,0,0,'11d060131b56470d982d4c594b51b9ce');
INSERT INTO "latest_metrics" VALUES('meshtune.score',8.65194128841942688978e-01,0,0,0,'11d060131b56470d982d4c594b51b9ce');
INSERT INTO "latest_metrics" VALUES('val/acc',0.0,1798878519450,1,1,'b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "latest_metrics" VALUES('size',35.0,1798878519450,1,0,'b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',1.0,0,0,0,'b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "latest_metrics" VALUES('val/acc',4.51028279007444743431e-01,1798878519493,1,0,'8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "latest_metrics" VALUES('size',36.0,1798878519493,1,0,'8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "latest_metrics" VALUES('val/acc',0.818566290326488,1798878519576,2,0,'791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "latest_metrics" VALUES('size',87.0,1798878519576,2,0,'791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "latest_metrics" VALUES('val/acc',6.7270030653024637246e-01,1798878519629,1,0,'460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "latest_metrics" VALUES('size',107.0,1798878519629,1,0,'460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',1.0,0,0,0,'460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "latest_metrics" VALUES('meshtune.score',6.7270030653024637246e-01,0,0,0,'460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "latest_metrics" VALUES('val/acc',6.584945928494134737e-01,1798878519770,1,0,'0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "latest_metrics" VALUES('size',57.0,1798878519770,1,0,'0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "latest_metrics" VALUES('val/acc',6.79202090092055899006e-01,1798878519810,1,0,'b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "latest_metrics" VALUES('size',62.0,1798878519810,1,0,'b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "latest_metrics" VALUES('val/acc',9.48433897236975909095e-01,1798878519866,6,0,'63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "latest_metrics" VALUES('size',50.0,1798878519866,6,0,'63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',6.0,0,0,0,'63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "latest_metrics" VALUES('meshtune.score',9.48433897236975909095e-01,0,0,0,'63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "latest_metrics" VALUES('loss',0.5,1798878520042,20,0,'b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',20.0,0,0,0,'b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "latest_metrics" VALUES('meshtune.score',0.5,0,0,0,'b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "latest_metrics" VALUES('meshtune.trials',6.0,1798878520545,101,0,'2be5176adee1499c8b4f457ec1945240');
INSERT INTO "latest_metrics" VALUES('best_loss',0.0,1798878520545,101,0,'2be5176adee1499c8b4f457ec1945240');
INSERT INTO "latest_metrics" VALUES('loss',0.6,1798878520158,1,0,'bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',1.0,0,0,0,'bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "latest_metrics" VALUES('loss',0.6,1798878520220,20,0,'01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',20.0,0,0,0,'01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "latest_metrics" VALUES('meshtune.score',0.6,0,0,0,'01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "latest_metrics" VALUES('loss',0.4,1798878520281,20,0,'c1c249b0366c440c93812405c2a7b246');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',20.0,0,0,0,'c1c249b0366c440c93812405c2a7b246');
INSERT INTO "latest_metrics" VALUES('meshtune.score',0.4,0,0,0,'c1c249b0366c440c93812405c2a7b246');
INSERT INTO "latest_metrics" VALUES('loss',0.1,1798878520369,20,0,'8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',20.0,0,0,0,'8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "latest_metrics" VALUES('meshtune.score',0.1,0,0,0,'8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "latest_metrics" VALUES('loss',0.0,1798878520461,20,0,'4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "latest_metrics" VALUES('meshtune.epochs',20.0,0,0,0,'4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "latest_metrics" VALUES('meshtune.score',0.0,0,0,0,'4d9462d366a24bd8bdbcb97e9720525e');
CREATE TABLE logged_model_metrics (
	model_id VARCHAR(36) NOT NULL, 
	metric_name VARCHAR(500) NOT NULL, 
	metric_timestamp_ms BIGINT NOT NULL, 
	metric_step BIGINT NOT NULL, 
	metric_value FLOAT, 
	experiment_id INTEGER NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	dataset_uuid VARCHAR(36), 
	dataset_name VARCHAR(500), 
	dataset_digest VARCHAR(36), 
	CONSTRAINT logged_model_metrics_pk PRIMARY KEY (model_id, metric_name, metric_timestamp_ms, metric_step, run_id), 
	CONSTRAINT fk_logged_model_metrics_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_metrics_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE, 
	CONSTRAINT fk_logged_model_metrics_run_id FOREIGN KEY(run_id) REFERENCES runs (run_uuid) ON DELETE CASCADE
);
CREATE TABLE logged_model_params (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	param_key VARCHAR(255) NOT NULL, 
	param_value TEXT NOT NULL, 
	CONSTRAINT logged_model_params_pk PRIMARY KEY (model_id, param_key), 
	CONSTRAINT fk_logged_model_params_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_params_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_model_tags (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	tag_key VARCHAR(255) NOT NULL, 
	tag_value TEXT NOT NULL, 
	CONSTRAINT logged_model_tags_pk PRIMARY KEY (model_id, tag_key), 
	CONSTRAINT fk_logged_model_tags_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_tags_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_models (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	artifact_location VARCHAR(1000) NOT NULL, 
	creation_timestamp_ms BIGINT NOT NULL, 
	last_updated_timestamp_ms BIGINT NOT NULL, 
	status INTEGER NOT NULL, 
	lifecycle_stage VARCHAR(32), 
	model_type VARCHAR(500), 
	source_run_id VARCHAR(32), 
	status_message VARCHAR(1000), 
	CONSTRAINT logged_models_pk PRIMARY KEY (model_id), 
	CONSTRAINT logged_models_lifecycle_stage_check CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT fk_logged_models_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE mcp_access_endpoints (
	id VARCHAR(36) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	server_name VARCHAR(256) NOT NULL, 
	server_version VARCHAR(128), 
	server_alias VARCHAR(256), 
	url VARCHAR(2048) NOT NULL, 
	transport_type VARCHAR(32) DEFAULT 'streamable-http' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_access_endpoints_pk PRIMARY KEY (id), 
	CONSTRAINT mcp_access_endpoints_server_fkey FOREIGN KEY(workspace, server_name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	CONSTRAINT mcp_server_aliases_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT mcp_server_aliases_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_tags_pk PRIMARY KEY (workspace, name, "key"), 
	CONSTRAINT mcp_server_tags_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_version_tags_pk PRIMARY KEY (workspace, name, version, "key"), 
	CONSTRAINT mcp_server_version_tags_version_fkey FOREIGN KEY(workspace, name, version) REFERENCES mcp_server_versions (workspace, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	version_major INTEGER NOT NULL, 
	version_minor INTEGER NOT NULL, 
	version_patch INTEGER NOT NULL, 
	version_prerelease_sort_key VARCHAR(512) NOT NULL, 
	server_json JSON NOT NULL, 
	status VARCHAR(20) DEFAULT 'draft' NOT NULL, 
	tools JSON, 
	source VARCHAR(512), 
	connect_options JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_server_versions_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT mcp_server_versions_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_servers (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	display_name VARCHAR(256), 
	description TEXT, 
	icons JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_servers_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE "metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	step BIGINT DEFAULT '0' NOT NULL, 
	is_nan BOOLEAN DEFAULT '0' NOT NULL, 
	CONSTRAINT metric_pk PRIMARY KEY ("key", timestamp, step, run_uuid, value, is_nan), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "metrics" VALUES('val/acc',0.6875,1798878519090,'0618d949b35c4631b3ff13d58785f67b',1,0);
INSERT INTO "metrics" VALUES('size',72.0,1798878519090,'0618d949b35c4631b3ff13d58785f67b',1,0);
INSERT INTO "metrics" VALUES('val/acc',0.8375,1798878519104,'0618d949b35c4631b3ff13d58785f67b',2,0);
INSERT INTO "metrics" VALUES('size',72.0,1798878519104,'0618d949b35c4631b3ff13d58785f67b',2,0);
INSERT INTO "metrics" VALUES('val/acc',8.87500000000000066613e-01,1798878519110,'0618d949b35c4631b3ff13d58785f67b',3,0);
INSERT INTO "metrics" VALUES('size',72.0,1798878519110,'0618d949b35c4631b3ff13d58785f67b',3,0);
INSERT INTO "metrics" VALUES('val/acc',9.12500000000000088817e-01,1798878519111,'0618d949b35c4631b3ff13d58785f67b',4,0);
INSERT INTO "metrics" VALUES('size',72.0,1798878519111,'0618d949b35c4631b3ff13d58785f67b',4,0);
INSERT INTO "metrics" VALUES('val/acc',0.9275,1798878519111,'0618d949b35c4631b3ff13d58785f67b',5,0);
INSERT INTO "metrics" VALUES('size',72.0,1798878519111,'0618d949b35c4631b3ff13d58785f67b',5,0);
INSERT INTO "metrics" VALUES('val/acc',0.9375,1798878519111,'0618d949b35c4631b3ff13d58785f67b',6,0);
INSERT INTO "metrics" VALUES('size',72.0,1798878519111,'0618d949b35c4631b3ff13d58785f67b',6,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',6.0,0,'0618d949b35c4631b3ff13d58785f67b',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',0.9375,0,'0618d949b35c4631b3ff13d58785f67b',0,0);
INSERT INTO "metrics" VALUES('meshtune.trials',1.0,1798878519111,'0a31d4225b624f90809286f050071566',6,0);
INSERT INTO "metrics" VALUES('best_val/acc',0.9375,1798878519111,'0a31d4225b624f90809286f050071566',6,0);
INSERT INTO "metrics" VALUES('val/acc',6.9879794717590071329e-01,1798878519183,'c3e4d105395d460dbee95bbe56e6536f',1,0);
INSERT INTO "metrics" VALUES('size',62.0,1798878519183,'c3e4d105395d460dbee95bbe56e6536f',1,0);
INSERT INTO "metrics" VALUES('val/acc',8.48797947175900624472e-01,1798878519255,'c3e4d105395d460dbee95bbe56e6536f',2,0);
INSERT INTO "metrics" VALUES('size',62.0,1798878519255,'c3e4d105395d460dbee95bbe56e6536f',2,0);
INSERT INTO "metrics" VALUES('val/acc',8.98797947175900668881e-01,1798878519256,'c3e4d105395d460dbee95bbe56e6536f',3,0);
INSERT INTO "metrics" VALUES('size',62.0,1798878519256,'c3e4d105395d460dbee95bbe56e6536f',3,0);
INSERT INTO "metrics" VALUES('val/acc',9.23797947175900691085e-01,1798878519257,'c3e4d105395d460dbee95bbe56e6536f',4,0);
INSERT INTO "metrics" VALUES('size',62.0,1798878519257,'c3e4d105395d460dbee95bbe56e6536f',4,0);
INSERT INTO "metrics" VALUES('val/acc',9.38797947175900704408e-01,1798878519257,'c3e4d105395d460dbee95bbe56e6536f',5,0);
INSERT INTO "metrics" VALUES('size',62.0,1798878519257,'c3e4d105395d460dbee95bbe56e6536f',5,0);
INSERT INTO "metrics" VALUES('val/acc',9.48797947175900602267e-01,1798878519257,'c3e4d105395d460dbee95bbe56e6536f',6,0);
INSERT INTO "metrics" VALUES('size',62.0,1798878519257,'c3e4d105395d460dbee95bbe56e6536f',6,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',6.0,0,'c3e4d105395d460dbee95bbe56e6536f',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',9.48797947175900602267e-01,0,'c3e4d105395d460dbee95bbe56e6536f',0,0);
INSERT INTO "metrics" VALUES('meshtune.trials',2.0,1798878519261,'0a31d4225b624f90809286f050071566',12,0);
INSERT INTO "metrics" VALUES('best_val/acc',9.48797947175900602267e-01,1798878519261,'0a31d4225b624f90809286f050071566',12,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',0.0,0,'3339d53b38ed4df4841b2ca332bff54d',0,0);
INSERT INTO "metrics" VALUES('val/acc',6.15194128841942688978e-01,1798878519354,'11d060131b56470d982d4c594b51b9ce',1,0);
INSERT INTO "metrics" VALUES('size',90.0,1798878519354,'11d060131b56470d982d4c594b51b9ce',1,0);
INSERT INTO "metrics" VALUES('val/acc',7.65194128841942711183e-01,1798878519392,'11d060131b56470d982d4c594b51b9ce',2,0);
INSERT INTO "metrics" VALUES('size',90.0,1798878519392,'11d060131b56470d982d4c594b51b9ce',2,0);
INSERT INTO "metrics" VALUES('val/acc',8.15194128841942755592e-01,1798878519393,'11d060131b56470d982d4c594b51b9ce',3,0);
INSERT INTO "metrics" VALUES('size',90.0,1798878519393,'11d060131b56470d982d4c594b51b9ce',3,0);
INSERT INTO "metrics" VALUES('val/acc',8.40194128841942777796e-01,1798878519394,'11d060131b56470d982d4c594b51b9ce',4,0);
INSERT INTO "metrics" VALUES('size',90.0,1798878519394,'11d060131b56470d982d4c594b51b9ce',4,0);
INSERT INTO "metrics" VALUES('val/acc',8.55194128841942680097e-01,1798878519394,'11d060131b56470d982d4c594b51b9ce',5,0);
INSERT INTO "metrics" VALUES('size',90.0,1798878519394,'11d060131b56470d982d4c594b51b9ce',5,0);
INSERT INTO "metrics" VALUES('val/acc',8.65194128841942688978e-01,1798878519394,'11d060131b56470d982d4c594b51b9ce',6,0);
INSERT INTO "metrics" VALUES('size',90.0,1798878519394,'11d060131b56470d982d4c594b51b9ce',6,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',6.0,0,'11d060131b56470d982d4c594b51b9ce',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',8.65194128841942688978e-01,0,'11d060131b56470d982d4c594b51b9ce',0,0);
INSERT INTO "metrics" VALUES('val/acc',0.0,1798878519450,'b811ffc8e8754d89ba6ba31870e7d745',1,1);
INSERT INTO "metrics" VALUES('size',35.0,1798878519450,'b811ffc8e8754d89ba6ba31870e7d745',1,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',1.0,0,'b811ffc8e8754d89ba6ba31870e7d745',0,0);
INSERT INTO "metrics" VALUES('val/acc',4.51028279007444743431e-01,1798878519493,'8c4c9c7b99374a78a2052414a017c551',1,0);
INSERT INTO "metrics" VALUES('size',36.0,1798878519493,'8c4c9c7b99374a78a2052414a017c551',1,0);
INSERT INTO "metrics" VALUES('val/acc',0.668566290326488,1798878519520,'791b4b20eda944e4bf3adf400b4f2a38',1,0);
INSERT INTO "metrics" VALUES('size',87.0,1798878519520,'791b4b20eda944e4bf3adf400b4f2a38',1,0);
INSERT INTO "metrics" VALUES('val/acc',0.818566290326488,1798878519576,'791b4b20eda944e4bf3adf400b4f2a38',2,0);
INSERT INTO "metrics" VALUES('size',87.0,1798878519576,'791b4b20eda944e4bf3adf400b4f2a38',2,0);
INSERT INTO "metrics" VALUES('val/acc',6.7270030653024637246e-01,1798878519629,'460275b0b2994f1fb8c0f72729279a9a',1,0);
INSERT INTO "metrics" VALUES('size',107.0,1798878519629,'460275b0b2994f1fb8c0f72729279a9a',1,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',1.0,0,'460275b0b2994f1fb8c0f72729279a9a',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',6.7270030653024637246e-01,0,'460275b0b2994f1fb8c0f72729279a9a',0,0);
INSERT INTO "metrics" VALUES('val/acc',6.584945928494134737e-01,1798878519770,'0b52f791b9ce4a6aa851e6073dc22017',1,0);
INSERT INTO "metrics" VALUES('size',57.0,1798878519770,'0b52f791b9ce4a6aa851e6073dc22017',1,0);
INSERT INTO "metrics" VALUES('val/acc',6.79202090092055899006e-01,1798878519810,'b89dcc5340fa4b898a65bd1be1229af6',1,0);
INSERT INTO "metrics" VALUES('size',62.0,1798878519810,'b89dcc5340fa4b898a65bd1be1229af6',1,0);
INSERT INTO "metrics" VALUES('val/acc',6.98433897236975909095e-01,1798878519838,'63bf523fb4c241dea85151e2c9da3153',1,0);
INSERT INTO "metrics" VALUES('size',50.0,1798878519838,'63bf523fb4c241dea85151e2c9da3153',1,0);
INSERT INTO "metrics" VALUES('val/acc',8.48433897236975931299e-01,1798878519860,'63bf523fb4c241dea85151e2c9da3153',2,0);
INSERT INTO "metrics" VALUES('size',50.0,1798878519860,'63bf523fb4c241dea85151e2c9da3153',2,0);
INSERT INTO "metrics" VALUES('val/acc',0.898433897236976,1798878519861,'63bf523fb4c241dea85151e2c9da3153',3,0);
INSERT INTO "metrics" VALUES('size',50.0,1798878519861,'63bf523fb4c241dea85151e2c9da3153',3,0);
INSERT INTO "metrics" VALUES('val/acc',0.923433897236976,1798878519866,'63bf523fb4c241dea85151e2c9da3153',4,0);
INSERT INTO "metrics" VALUES('size',50.0,1798878519866,'63bf523fb4c241dea85151e2c9da3153',4,0);
INSERT INTO "metrics" VALUES('val/acc',9.38433897236975900213e-01,1798878519866,'63bf523fb4c241dea85151e2c9da3153',5,0);
INSERT INTO "metrics" VALUES('size',50.0,1798878519866,'63bf523fb4c241dea85151e2c9da3153',5,0);
INSERT INTO "metrics" VALUES('val/acc',9.48433897236975909095e-01,1798878519866,'63bf523fb4c241dea85151e2c9da3153',6,0);
INSERT INTO "metrics" VALUES('size',50.0,1798878519866,'63bf523fb4c241dea85151e2c9da3153',6,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',6.0,0,'63bf523fb4c241dea85151e2c9da3153',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',9.48433897236975909095e-01,0,'63bf523fb4c241dea85151e2c9da3153',0,0);
INSERT INTO "metrics" VALUES('meshtune.trials',12.0,1798878519920,'0a31d4225b624f90809286f050071566',31,0);
INSERT INTO "metrics" VALUES('best_val/acc',9.48797947175900602267e-01,1798878519920,'0a31d4225b624f90809286f050071566',31,0);
INSERT INTO "metrics" VALUES('loss',0.5,1798878520042,'b25daa8daeeb4139893b3ad302a3d8ac',20,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',20.0,0,'b25daa8daeeb4139893b3ad302a3d8ac',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',0.5,0,'b25daa8daeeb4139893b3ad302a3d8ac',0,0);
INSERT INTO "metrics" VALUES('meshtune.trials',1.0,1798878520042,'2be5176adee1499c8b4f457ec1945240',20,0);
INSERT INTO "metrics" VALUES('best_loss',0.5,1798878520042,'2be5176adee1499c8b4f457ec1945240',20,0);
INSERT INTO "metrics" VALUES('loss',0.6,1798878520158,'bd21b7d13e9f4bf099a13f6a48bf2edf',1,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',1.0,0,'bd21b7d13e9f4bf099a13f6a48bf2edf',0,0);
INSERT INTO "metrics" VALUES('loss',0.6,1798878520220,'01d94d230af04b68b4dd23bb3f7df941',20,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',20.0,0,'01d94d230af04b68b4dd23bb3f7df941',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',0.6,0,'01d94d230af04b68b4dd23bb3f7df941',0,0);
INSERT INTO "metrics" VALUES('loss',0.4,1798878520281,'c1c249b0366c440c93812405c2a7b246',20,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',20.0,0,'c1c249b0366c440c93812405c2a7b246',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',0.4,0,'c1c249b0366c440c93812405c2a7b246',0,0);
INSERT INTO "metrics" VALUES('meshtune.trials',4.0,1798878520282,'2be5176adee1499c8b4f457ec1945240',61,0);
INSERT INTO "metrics" VALUES('best_loss',0.4,1798878520282,'2be5176adee1499c8b4f457ec1945240',61,0);
INSERT INTO "metrics" VALUES('loss',0.1,1798878520369,'8888c3775bbc4c3cab9e9604db81a6cc',20,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',20.0,0,'8888c3775bbc4c3cab9e9604db81a6cc',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',0.1,0,'8888c3775bbc4c3cab9e9604db81a6cc',0,0);
INSERT INTO "metrics" VALUES('meshtune.trials',5.0,1798878520370,'2be5176adee1499c8b4f457ec1945240',81,0);
INSERT INTO "metrics" VALUES('best_loss',0.1,1798878520370,'2be5176adee1499c8b4f457ec1945240',81,0);
INSERT INTO "metrics" VALUES('loss',0.0,1798878520461,'4d9462d366a24bd8bdbcb97e9720525e',20,0);
INSERT INTO "metrics" VALUES('meshtune.epochs',20.0,0,'4d9462d366a24bd8bdbcb97e9720525e',0,0);
INSERT INTO "metrics" VALUES('meshtune.score',0.0,0,'4d9462d366a24bd8bdbcb97e9720525e',0,0);
INSERT INTO "metrics" VALUES('meshtune.trials',6.0,1798878520461,'2be5176adee1499c8b4f457ec1945240',101,0);
INSERT INTO "metrics" VALUES('best_loss',0.0,1798878520461,'2be5176adee1499c8b4f457ec1945240',101,0);
INSERT INTO "metrics" VALUES('meshtune.trials',6.0,1798878520545,'2be5176adee1499c8b4f457ec1945240',101,0);
INSERT INTO "metrics" VALUES('best_loss',0.0,1798878520545,'2be5176adee1499c8b4f457ec1945240',101,0);
CREATE TABLE "model_definitions" (
	model_definition_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	secret_id VARCHAR(36), 
	provider VARCHAR(64) NOT NULL, 
	model_name VARCHAR(256) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_definitions_pk PRIMARY KEY (model_definition_id), 
	CONSTRAINT fk_model_definitions_secret_id FOREIGN KEY(secret_id) REFERENCES secrets (secret_id) ON DELETE SET NULL, 
	CONSTRAINT uq_model_definitions_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE "model_version_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_tag_pk PRIMARY KEY (workspace, "key", name, version), 
	CONSTRAINT fk_model_version_tags_model_versions FOREIGN KEY(workspace, name, version) REFERENCES model_versions (workspace, name, version) ON UPDATE CASCADE
);
CREATE TABLE "model_versions" (
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	user_id VARCHAR(256), 
	current_stage VARCHAR(20), 
	source VARCHAR(500), 
	run_id VARCHAR(32), 
	status VARCHAR(20), 
	status_message VARCHAR(500), 
	run_link VARCHAR(500), 
	storage_location VARCHAR(500), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT fk_model_versions_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
CREATE TABLE online_scoring_configs (
	online_scoring_config_id VARCHAR(36) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	sample_rate FLOAT NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	filter_string TEXT, 
	CONSTRAINT online_scoring_config_pk PRIMARY KEY (online_scoring_config_id), 
	CONSTRAINT fk_online_scoring_configs_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE, 
	CONSTRAINT fk_online_scoring_configs_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
CREATE TABLE "params" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000) NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT param_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "params" VALUES('layers','2','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "params" VALUES('layers.0.width','36','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "params" VALUES('layers.1.width','36','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "params" VALUES('lr','0.01','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "params" VALUES('opt','sgd','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "params" VALUES('momentum','0.45','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "params" VALUES('layers','1','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "params" VALUES('layers.0.width','62','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "params" VALUES('lr','0.0451909828116','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "params" VALUES('opt','sgd','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "params" VALUES('momentum','0.582714336645','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "params" VALUES('layers','2','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "params" VALUES('layers.0.width','15','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "params" VALUES('layers.1.width','23','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "params" VALUES('lr','0.00461206794186','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "params" VALUES('opt','adam','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "params" VALUES('layers','2','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "params" VALUES('layers.0.width','47','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "params" VALUES('layers.1.width','43','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "params" VALUES('lr','0.634381821679','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "params" VALUES('opt','adam','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "params" VALUES('layers','1','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "params" VALUES('layers.0.width','35','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "params" VALUES('lr','0.00057842657352','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "params" VALUES('opt','sgd','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "params" VALUES('momentum','0.839849415142','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "params" VALUES('layers','2','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "params" VALUES('layers.0.width','63','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "params" VALUES('layers.1.width','44','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "params" VALUES('lr','0.173346061883','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "params" VALUES('opt','sgd','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "params" VALUES('momentum','0.483505259398','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "params" VALUES('layers','1','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "params" VALUES('layers.0.width','50','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "params" VALUES('lr','0.0475313753441','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "params" VALUES('opt','sgd','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "params" VALUES('momentum','0.254942779149','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "params" VALUES('x','0.5','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "params" VALUES('x','0.6','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "params" VALUES('x','0.6','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "params" VALUES('x','0.4','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "params" VALUES('x','0.1','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "params" VALUES('x','0.0','4d9462d366a24bd8bdbcb97e9720525e');
CREATE TABLE "registered_model_aliases" (
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_alias_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT fk_registered_model_aliases_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE "registered_model_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_tag_pk PRIMARY KEY (workspace, "key", name), 
	CONSTRAINT fk_registered_model_tags_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
CREATE TABLE "registered_models" (
	name VARCHAR(256) NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE review_queue_items (
	queue_id VARCHAR(36) NOT NULL, 
	item_type VARCHAR(16) NOT NULL, 
	item_id VARCHAR(50) NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	completed_by VARCHAR(250), 
	completed_time_ms BIGINT, 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	CONSTRAINT review_queue_items_pk PRIMARY KEY (queue_id, item_id), 
	CONSTRAINT fk_review_queue_items_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_label_schemas (
	queue_id VARCHAR(36) NOT NULL, 
	schema_id VARCHAR(36) NOT NULL, 
	CONSTRAINT review_queue_label_schemas_pk PRIMARY KEY (queue_id, schema_id), 
	CONSTRAINT fk_review_queue_label_schemas_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_users (
	queue_id VARCHAR(36) NOT NULL, 
	user_id VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queue_users_pk PRIMARY KEY (queue_id, user_id), 
	CONSTRAINT fk_review_queue_users_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queues (
	queue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	queue_type VARCHAR(16) NOT NULL, 
	created_by VARCHAR(255), 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	name_key VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queues_pk PRIMARY KEY (queue_id), 
	CONSTRAINT fk_review_queues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_review_queues_experiment_name_key UNIQUE (experiment_id, name_key)
);
CREATE TABLE "runs" (
	run_uuid VARCHAR(32) NOT NULL, 
	name VARCHAR(250), 
	source_type VARCHAR(20), 
	source_name VARCHAR(500), 
	entry_point_name VARCHAR(50), 
	user_id VARCHAR(256), 
	status VARCHAR(9), 
	start_time BIGINT, 
	end_time BIGINT, 
	source_version VARCHAR(50), 
	lifecycle_stage VARCHAR(20), 
	artifact_uri VARCHAR(200), 
	experiment_id INTEGER, deleted_time BIGINT, 
	CONSTRAINT run_pk PRIMARY KEY (run_uuid), 
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')), 
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('0a31d4225b624f90809286f050071566','étude','UNKNOWN','','','unknown','KILLED',1798878519017,1798878519928,'','active','mlruns/1/0a31d4225b624f90809286f050071566/artifacts',1,NULL);
INSERT INTO "runs" VALUES('0618d949b35c4631b3ff13d58785f67b','trial-0000','UNKNOWN','','','unknown','FINISHED',1798878519076,1798878519166,'','active','mlruns/1/0618d949b35c4631b3ff13d58785f67b/artifacts',1,NULL);
INSERT INTO "runs" VALUES('c3e4d105395d460dbee95bbe56e6536f','trial-0001','UNKNOWN','','','unknown','FINISHED',1798878519170,1798878519291,'','active','mlruns/1/c3e4d105395d460dbee95bbe56e6536f/artifacts',1,NULL);
INSERT INTO "runs" VALUES('3339d53b38ed4df4841b2ca332bff54d','trial-0002','UNKNOWN','','','unknown','FAILED',1798878519305,1798878519344,'','active','mlruns/1/3339d53b38ed4df4841b2ca332bff54d/artifacts',1,NULL);
INSERT INTO "runs" VALUES('11d060131b56470d982d4c594b51b9ce','trial-0003','UNKNOWN','','','unknown','FINISHED',1798878519347,1798878519426,'','active','mlruns/1/11d060131b56470d982d4c594b51b9ce/artifacts',1,NULL);
INSERT INTO "runs" VALUES('b811ffc8e8754d89ba6ba31870e7d745','trial-0004','UNKNOWN','','','unknown','FAILED',1798878519437,1798878519481,'','active','mlruns/1/b811ffc8e8754d89ba6ba31870e7d745/artifacts',1,NULL);
INSERT INTO "runs" VALUES('8c4c9c7b99374a78a2052414a017c551','trial-0005','UNKNOWN','','','unknown','SCHEDULED',1798878519487,NULL,'','active','mlruns/1/8c4c9c7b99374a78a2052414a017c551/artifacts',1,NULL);
INSERT INTO "runs" VALUES('791b4b20eda944e4bf3adf400b4f2a38','trial-0006','UNKNOWN','','','unknown','SCHEDULED',1798878519514,NULL,'','active','mlruns/1/791b4b20eda944e4bf3adf400b4f2a38/artifacts',1,NULL);
INSERT INTO "runs" VALUES('460275b0b2994f1fb8c0f72729279a9a','trial-0007','UNKNOWN','','','unknown','KILLED',1798878519607,1798878519729,'','active','mlruns/1/460275b0b2994f1fb8c0f72729279a9a/artifacts',1,NULL);
INSERT INTO "runs" VALUES('0b52f791b9ce4a6aa851e6073dc22017','trial-0008','UNKNOWN','','','unknown','SCHEDULED',1798878519741,NULL,'','active','mlruns/1/0b52f791b9ce4a6aa851e6073dc22017/artifacts',1,NULL);
INSERT INTO "runs" VALUES('b89dcc5340fa4b898a65bd1be1229af6','trial-0009','UNKNOWN','','','unknown','SCHEDULED',1798878519804,NULL,'','active','mlruns/1/b89dcc5340fa4b898a65bd1be1229af6/artifacts',1,NULL);
INSERT INTO "runs" VALUES('63bf523fb4c241dea85151e2c9da3153','trial-0010','UNKNOWN','','','unknown','FINISHED',1798878519831,1798878519899,'','active','mlruns/1/63bf523fb4c241dea85151e2c9da3153/artifacts',1,NULL);
INSERT INTO "runs" VALUES('279ffd745c0c4bd88880dae35289f191','trial-0011','UNKNOWN','','','unknown','SCHEDULED',1798878519903,NULL,'','active','mlruns/1/279ffd745c0c4bd88880dae35289f191/artifacts',1,NULL);
INSERT INTO "runs" VALUES('2be5176adee1499c8b4f457ec1945240','ranked','UNKNOWN','','','unknown','FINISHED',1798878519958,1798878520577,'','active','mlruns/2/2be5176adee1499c8b4f457ec1945240/artifacts',2,NULL);
INSERT INTO "runs" VALUES('b25daa8daeeb4139893b3ad302a3d8ac','trial-0000','UNKNOWN','','','unknown','FINISHED',1798878520008,1798878520093,'','active','mlruns/2/b25daa8daeeb4139893b3ad302a3d8ac/artifacts',2,NULL);
INSERT INTO "runs" VALUES('bd21b7d13e9f4bf099a13f6a48bf2edf','trial-0001','UNKNOWN','','','unknown','FINISHED',1798878520141,1798878520181,'','active','mlruns/2/bd21b7d13e9f4bf099a13f6a48bf2edf/artifacts',2,NULL);
INSERT INTO "runs" VALUES('01d94d230af04b68b4dd23bb3f7df941','trial-0002','UNKNOWN','','','unknown','FINISHED',1798878520194,1798878520254,'','active','mlruns/2/01d94d230af04b68b4dd23bb3f7df941/artifacts',2,NULL);
INSERT INTO "runs" VALUES('c1c249b0366c440c93812405c2a7b246','trial-0003','UNKNOWN','','','unknown','FINISHED',1798878520265,1798878520308,'','active','mlruns/2/c1c249b0366c440c93812405c2a7b246/artifacts',2,NULL);
INSERT INTO "runs" VALUES('8888c3775bbc4c3cab9e9604db81a6cc','trial-0004','UNKNOWN','','','unknown','FINISHED',1798878520351,1798878520408,'','active','mlruns/2/8888c3775bbc4c3cab9e9604db81a6cc/artifacts',2,NULL);
INSERT INTO "runs" VALUES('4d9462d366a24bd8bdbcb97e9720525e','trial-0005','UNKNOWN','','','unknown','FINISHED',1798878520447,1798878520497,'','active','mlruns/2/4d9462d366a24bd8bdbcb97e9720525e/artifacts',2,NULL);
CREATE TABLE scheduler_leases (
	lease_key VARCHAR(255) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	ttl_seconds INTEGER NOT NULL, 
	CONSTRAINT scheduler_leases_pk PRIMARY KEY (lease_key)
);
CREATE TABLE scorer_tags (
	scorer_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT scorer_tag_pk PRIMARY KEY (scorer_id, "key"), 
	CONSTRAINT fk_scorer_tags_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
);
CREATE TABLE scorer_versions (
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	serialized_scorer TEXT NOT NULL, 
	creation_time BIGINT, 
	CONSTRAINT scorer_version_pk PRIMARY KEY (scorer_id, scorer_version), 
	CONSTRAINT fk_scorer_versions_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
);
CREATE TABLE scorers (
	experiment_id INTEGER NOT NULL, 
	scorer_name VARCHAR(256) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	CONSTRAINT scorer_pk PRIMARY KEY (scorer_id), 
	CONSTRAINT fk_scorers_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE "secrets" (
	secret_id VARCHAR(36) NOT NULL, 
	secret_name VARCHAR(255) NOT NULL, 
	encrypted_value BLOB NOT NULL, 
	wrapped_dek BLOB NOT NULL, 
	kek_version INTEGER NOT NULL, 
	masked_value VARCHAR(500) NOT NULL, 
	provider VARCHAR(64), 
	auth_config TEXT, 
	description TEXT, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT secrets_pk PRIMARY KEY (secret_id), 
	CONSTRAINT uq_secrets_workspace_secret_name UNIQUE (workspace, secret_name)
);
CREATE TABLE skill_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT skill_aliases_pk PRIMARY KEY (workspace, organization, name, alias), 
	CONSTRAINT skill_aliases_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_tags_pk PRIMARY KEY (workspace, organization, name, "key"), 
	CONSTRAINT skill_tags_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_version_tags_pk PRIMARY KEY (workspace, organization, name, version, "key"), 
	CONSTRAINT skill_version_tags_version_fkey FOREIGN KEY(workspace, organization, name, version) REFERENCES skill_versions (workspace, organization, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	source_type VARCHAR(20), 
	source VARCHAR(2048), 
	ref VARCHAR(2048), 
	subpath VARCHAR(2048), 
	digest VARCHAR(64), 
	status VARCHAR(20) DEFAULT 'active' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skill_versions_pk PRIMARY KEY (workspace, organization, name, version), 
	CONSTRAINT skill_versions_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skills (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	description TEXT, 
	icons JSON, 
	search_text TEXT, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skills_pk PRIMARY KEY (workspace, organization, name)
);
CREATE TABLE span_metrics (
	trace_id VARCHAR(50) NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT span_metrics_pk PRIMARY KEY (trace_id, span_id, "key"), 
	CONSTRAINT fk_span_metrics_span FOREIGN KEY(trace_id, span_id) REFERENCES spans (trace_id, span_id) ON DELETE CASCADE
);
CREATE TABLE "spans" (
	trace_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	parent_span_id VARCHAR(50), 
	name TEXT, 
	type VARCHAR(500), 
	status VARCHAR(50) NOT NULL, 
	start_time_unix_nano BIGINT NOT NULL, 
	end_time_unix_nano BIGINT, 
	duration_ns BIGINT GENERATED ALWAYS AS (end_time_unix_nano - start_time_unix_nano) STORED, 
	content TEXT NOT NULL, 
	input_cost FLOAT, 
	output_cost FLOAT, 
	total_cost FLOAT, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	CONSTRAINT spans_pk PRIMARY KEY (trace_id, span_id), 
	CONSTRAINT fk_spans_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_spans_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE sql_assessment_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_assessment_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_span_cost_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_span_cost_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_metric_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	trace_status VARCHAR(50), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	p50_value FLOAT, 
	p90_value FLOAT, 
	p99_value FLOAT, 
	CONSTRAINT sql_trace_metric_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_rollup_rebuild_queue (
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	rollup_family VARCHAR(50) NOT NULL, 
	CONSTRAINT sql_trace_rollup_rebuild_queue_pk PRIMARY KEY (experiment_id, rollup_day, rollup_family)
);
CREATE TABLE "tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT tag_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "tags" VALUES('meshtune.kind','study','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.format','1','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.study','étude','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.namespace','','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.digest','f98da860316dabbed74c56d46cf5c7082efa58202746e57bffc8d77017cdd54f','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.spec.0','{"objective":{"metric":"val/acc","direction":"maximize","use":"best"},"space":{"layers":{"when":{},"type":"blocks","min":1,"max":2,"space":{"width":{"when":{},"low":8,"high":64,"step":1,"log":false,"type":"int"}},"grow":"last"},"lr":{"when":{},"low":0.0001,"high":1.0,"default":0.01,"log":true,"type":"float"},"momentum":{"when":{"opt":["sgd"]},"low":0.0,"high":0.9,"log":false,"type":"float"},"opt":{"when":{},"type":"categorical","choices":["sgd","adam"],"ordered":false}},"constraints":["size <= 100"],"budget":{"trials":20},"parallelism":1,"replicates":1,"seed":0,"search":{"method":"auto"},"stopping":{"method":"auto"},"trial":{"maxEpochs":6,"progress":{"perEpoch":1.0},"resumable":true,"gracePeriod":10.0,"resources":{},"jobLabels":{},"checkpoints":{"size":"5Gi"},"startTimeout":1800.0,"orphanTimeout":300.0},"tracking":{},"suspend":false}','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('mlflow.runName','étude','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.writer','7c867d2b848643eeb8dc3c5f2b2f6fe8','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.state','paused','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.reason','interrupted','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.study','étude','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.kind','trial','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.number','0','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.origin','start','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 36}, {"width": 36}], "lr": 0.01, "opt": "sgd", "momentum": 0.45}','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.state','complete','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.reason','','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":0,"params":{"layers":[{"width":36},{"width":36}],"lr":0.01,"opt":"sgd","momentum":0.45},"state":"complete","score":0.9375,"epochs":6,"reason":null,"cause":null,"curve":[[1,2,3,4,5,6],[0.6875,0.8375,0.8875000000000001,0.9125000000000001,0.9275,0.9375]],"metrics":{"val/acc":0.9375,"size":72.0},"latest":{"val/acc":0.9375,"size":72.0},"log":"","origin":"start","notes":{},"fidelity":null,"void":false,"external":false,"order":0,"started":1.5138000890146941e-05,"updated":0.035605816000497725,"seconds":0.020944572999724187,"startup":0.01487884999914968,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":6,"requeued":false,"reporting":{"source":"trial","start":1}}','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0000','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('mlflow.note.content','[Trials, best first](#/experiments/1/runs?viewStateShareKey=0a31d4225b624f90809286f050071566&workflowType=machine_learning) · [Report](#/experiments/1/runs/0a31d4225b624f90809286f050071566/artifacts/report.html)','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.feasible','true','0618d949b35c4631b3ff13d58785f67b');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.study','étude','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.kind','trial','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.number','1','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.origin','sobol','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 62}], "lr": 0.0451909828116, "opt": "sgd", "momentum": 0.582714336645}','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.state','complete','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.reason','','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":1,"params":{"layers":[{"width":62}],"lr":0.0451909828116,"opt":"sgd","momentum":0.582714336645},"state":"complete","score":0.9487979471759006,"epochs":6,"reason":null,"cause":null,"curve":[[1,2,3,4,5,6],[0.6987979471759007,0.8487979471759006,0.8987979471759007,0.9237979471759007,0.9387979471759007,0.9487979471759006]],"metrics":{"val/acc":0.9487979471759006,"size":62.0},"latest":{"val/acc":0.9487979471759006,"size":62.0},"log":"","origin":"sobol","notes":{"sobol":0,"ladder":{"theta":[-0.3080930697119086,-0.3080930697119086,-0.3080930697119086,-0.3080930697119086,0.0283791669093043,-0.5108256237659907,-1.5606477482646683,-1.5606477482646683,-1.5606477482646683,-1.9661128563728327,-2.3025850929940455,-2.3025850929940455,-2.3025850929940455],"next":6,"drought":[1,6.0]}},"fidelity":null,"void":false,"external":false,"order":1,"started":0.035886802000277385,"updated":0.18567898100081948,"seconds":0.006368350000229839,"startup":0.0711317630002668,"wasted":0.0,"launches":2,"crashes":0,"first_epoch":2,"last_epoch":6,"requeued":false,"reporting":{"source":"trial","start":1}}','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0001','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.best_trial','1','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.best_score','0.9487979471759006','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.best_params','{"layers": [{"width": 62}], "lr": 0.0451909828116, "opt": "sgd", "momentum": 0.582714336645}','0a31d4225b624f90809286f050071566');
INSERT INTO "tags" VALUES('meshtune.logged_before','2:1798878519183','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('meshtune.feasible','true','c3e4d105395d460dbee95bbe56e6536f');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.study','étude','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.kind','trial','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.number','2','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.origin','sobol','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 15}, {"width": 23}], "lr": 0.00461206794186, "opt": "adam"}','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.state','failed','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.reason','MemoryError: no room','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":2,"params":{"layers":[{"width":15},{"width":23}],"lr":0.00461206794186,"opt":"adam"},"state":"failed","score":null,"epochs":0,"reason":"MemoryError: no room","cause":"out-of-memory","curve":[[],[]],"metrics":{},"latest":{},"log":"Traceback (most recent call last):\n  File \"controller/meshtune/runners/function.py\", line 71, in _run\n    call(self._train, trial, self._spec.objective.metric)\n  File \"controller/meshtune/runners/worker.py\", line 20, in call\n    if metrics := as_metrics(train(trial), metric, trial.reported):\n                             ^^^^^^^^^^^^\n  File \"mk.py\", line 9, in train\n    if t.number==2: raise MemoryError(\"no room\")\n                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^\nMemoryError: no room","origin":"sobol","notes":{"sobol":1,"ladder":{"theta":[-0.279,-0.284,-0.305,-0.305,0.028,-0.482,-1.705,-1.722,-1.722,-2.119,-2.465,-2.472,-2.472],"next":11,"drought":[2,12.0]}},"fidelity":null,"void":false,"external":false,"order":2,"started":0.18592996100051096,"updated":0.24094363500080362,"seconds":0.0006242480003493256,"startup":null,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":false,"reporting":{}}','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0002','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('meshtune.cause','out-of-memory','3339d53b38ed4df4841b2ca332bff54d');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.study','étude','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.kind','trial','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.number','3','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.origin','sobol','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 47}, {"width": 43}], "lr": 0.634381821679, "opt": "adam"}','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.state','complete','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.reason','','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":3,"params":{"layers":[{"width":47},{"width":43}],"lr":0.634381821679,"opt":"adam"},"state":"complete","score":0.8651941288419427,"epochs":6,"reason":null,"cause":null,"curve":[[1,2,3,4,5,6],[0.6151941288419427,0.7651941288419427,0.8151941288419428,0.8401941288419428,0.8551941288419427,0.8651941288419427]],"metrics":{"val/acc":0.8651941288419427,"size":90.0},"latest":{"val/acc":0.8651941288419427,"size":90.0},"log":"","origin":"sobol","notes":{"sobol":2},"fidelity":null,"void":false,"external":false,"order":3,"started":0.241198582000834,"updated":0.319005370000923,"seconds":0.002147781000530813,"startup":0.03852746499978821,"wasted":0.0,"launches":2,"crashes":0,"first_epoch":2,"last_epoch":6,"requeued":false,"reporting":{"source":"trial","start":1}}','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0003','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.logged_before','2:-1','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('meshtune.feasible','true','11d060131b56470d982d4c594b51b9ce');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.study','étude','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.kind','trial','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.number','4','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.origin','sobol','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 35}], "lr": 0.00057842657352, "opt": "sgd", "momentum": 0.839849415142}','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.state','failed','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.reason','val/acc was nan at epoch 1','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":4,"params":{"layers":[{"width":35}],"lr":0.00057842657352,"opt":"sgd","momentum":0.839849415142},"state":"failed","score":null,"epochs":1,"reason":"val/acc was nan at epoch 1","cause":"diverged","curve":[[],[]],"metrics":{},"latest":{},"log":"","origin":"sobol","notes":{"sobol":3,"ladder":{"theta":[-0.06,-0.077,-0.224,-0.275,0.113,-0.562,-1.93,-1.949,-1.949,-2.408,-2.766,-2.771,-2.771],"next":17,"drought":[3,18.0]}},"fidelity":null,"void":false,"external":false,"order":4,"started":0.3192046130006929,"updated":0.3743274710004698,"seconds":0.0002839210001184256,"startup":0.0551228579997769,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":false,"reporting":{"source":"trial","start":1}}','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0004','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('meshtune.cause','diverged','b811ffc8e8754d89ba6ba31870e7d745');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.study','étude','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.kind','trial','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.number','5','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.origin','sobol','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 36}], "lr": 0.000185581792176, "opt": "sgd", "momentum": 0.478009065706}','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.state','paused','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.reason','','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":5,"params":{"layers":[{"width":36}],"lr":0.000185581792176,"opt":"sgd","momentum":0.478009065706},"state":"paused","score":0.45102827900744474,"epochs":1,"reason":null,"cause":null,"curve":[[1],[0.45102827900744474]],"metrics":{"val/acc":0.45102827900744474,"size":36.0},"latest":{"val/acc":0.45102827900744474,"size":36.0},"log":"","origin":"sobol","notes":{"sobol":4},"fidelity":null,"void":false,"external":false,"order":null,"started":0.3746901700005765,"updated":0.4177554890002284,"seconds":0.00018405499940854497,"startup":0.042914286000268476,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":false,"reporting":{"source":"trial","start":1}}','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0005','8c4c9c7b99374a78a2052414a017c551');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.study','étude','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.kind','trial','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.number','6','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.origin','sobol','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 27}, {"width": 60}], "lr": 0.196286202922, "opt": "adam"}','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.state','paused','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.reason','','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":6,"params":{"layers":[{"width":27},{"width":60}],"lr":0.196286202922,"opt":"adam"},"state":"paused","score":0.818566290326488,"epochs":2,"reason":null,"cause":null,"curve":[[1,2],[0.668566290326488,0.818566290326488]],"metrics":{"val/acc":0.818566290326488,"size":87.0},"latest":{"val/acc":0.818566290326488,"size":87.0},"log":"","origin":"sobol","notes":{"sobol":5},"fidelity":null,"void":false,"external":false,"order":null,"started":0.41784216100040794,"updated":0.5009249740005544,"seconds":0.0003728870005943463,"startup":0.05542414200044732,"wasted":0.0,"launches":2,"crashes":0,"first_epoch":2,"last_epoch":2,"requeued":false,"reporting":{"source":"trial","start":1}}','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0006','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('meshtune.logged_before','2:-1','791b4b20eda944e4bf3adf400b4f2a38');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.study','étude','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.kind','trial','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.number','7','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.origin','model','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 63}, {"width": 44}], "lr": 0.173346061883, "opt": "sgd", "momentum": 0.483505259398}','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.state','stopped','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.reason','it breaks size <= 100, which training does not change','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":7,"params":{"layers":[{"width":63},{"width":44}],"lr":0.173346061883,"opt":"sgd","momentum":0.483505259398},"state":"stopped","score":0.6727003065302464,"epochs":1,"reason":"it breaks size <= 100, which training does not change","cause":null,"curve":[[1],[0.6727003065302464]],"metrics":{"val/acc":0.6727003065302464,"size":107.0},"latest":{"val/acc":0.6727003065302464,"size":107.0},"log":"","origin":"model","notes":{},"fidelity":null,"void":false,"external":false,"order":5,"started":0.5010016280002674,"updated":0.5544275100000959,"seconds":0.0002289789999849745,"startup":0.05315245000019786,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":false,"reporting":{"source":"trial","start":1}}','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0007','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('meshtune.feasible','false','460275b0b2994f1fb8c0f72729279a9a');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.study','étude','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.kind','trial','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.number','8','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.origin','model','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 57}], "lr": 0.257693050839, "opt": "sgd", "momentum": 0.648610973229}','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.state','paused','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.reason','','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":8,"params":{"layers":[{"width":57}],"lr":0.257693050839,"opt":"sgd","momentum":0.648610973229},"state":"paused","score":0.6584945928494135,"epochs":1,"reason":null,"cause":null,"curve":[[1],[0.6584945928494135]],"metrics":{"val/acc":0.6584945928494135,"size":57.0},"latest":{"val/acc":0.6584945928494135,"size":57.0},"log":"","origin":"model","notes":{},"fidelity":null,"void":false,"external":false,"order":null,"started":0.5544275100000959,"updated":0.6944164390006335,"seconds":0.00023685300038778223,"startup":0.13978994600074657,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":false,"reporting":{"source":"trial","start":1}}','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0008','0b52f791b9ce4a6aa851e6073dc22017');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.study','étude','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.kind','trial','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.number','9','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.origin','poll','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 62}], "lr": 0.00716228810187, "opt": "sgd", "momentum": 0.582714336645}','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.state','paused','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.reason','','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":9,"params":{"layers":[{"width":62}],"lr":0.00716228810187,"opt":"sgd","momentum":0.582714336645},"state":"paused","score":0.6792020900920559,"epochs":1,"reason":null,"cause":null,"curve":[[1],[0.6792020900920559]],"metrics":{"val/acc":0.6792020900920559,"size":62.0},"latest":{"val/acc":0.6792020900920559,"size":62.0},"log":"","origin":"poll","notes":{"frame":0.2,"mesh":0.1,"leeway":2.5,"ladder":{"theta":[0.049,0.034,-1.116,-0.252,0.264,-0.412,-2.007,-1.973,-1.973,-2.416,-2.801,-2.781,-2.781],"next":23,"drought":[3,18.0]}},"fidelity":null,"void":false,"external":false,"order":null,"started":0.6945140120005817,"updated":0.734896449000189,"seconds":0.00018185999942943454,"startup":0.04022786800032918,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":false,"reporting":{"source":"trial","start":1}}','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0009','b89dcc5340fa4b898a65bd1be1229af6');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.study','étude','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.kind','trial','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.number','10','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.origin','model','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 50}], "lr": 0.0475313753441, "opt": "sgd", "momentum": 0.254942779149}','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.state','complete','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.reason','','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":10,"params":{"layers":[{"width":50}],"lr":0.0475313753441,"opt":"sgd","momentum":0.254942779149},"state":"complete","score":0.9484338972369759,"epochs":6,"reason":null,"cause":null,"curve":[[1,2,3,4,5,6],[0.6984338972369759,0.8484338972369759,0.898433897236976,0.923433897236976,0.9384338972369759,0.9484338972369759]],"metrics":{"val/acc":0.9484338972369759,"size":50.0},"latest":{"val/acc":0.9484338972369759,"size":50.0},"log":"","origin":"model","notes":{},"fidelity":null,"void":false,"external":false,"order":6,"started":0.7349802660000933,"updated":0.790662902000804,"seconds":0.005980593999993289,"startup":0.02153152200025943,"wasted":0.0,"launches":2,"crashes":0,"first_epoch":2,"last_epoch":6,"requeued":false,"reporting":{"source":"trial","start":1}}','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0010','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.logged_before','2:-1','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('meshtune.feasible','true','63bf523fb4c241dea85151e2c9da3153');
INSERT INTO "tags" VALUES('mlflow.parentRunId','0a31d4225b624f90809286f050071566','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.study','étude','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.kind','trial','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.number','11','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.origin','poll','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.params','{"layers": [{"width": 62}], "lr": 0.0451909828116, "opt": "sgd", "momentum": 0.402714336645}','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.state','paused','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.reason','interrupted; it will run again','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":11,"params":{"layers":[{"width":62}],"lr":0.0451909828116,"opt":"sgd","momentum":0.402714336645},"state":"paused","score":null,"epochs":0,"reason":"interrupted; it will run again","cause":null,"curve":[[],[]],"metrics":{},"latest":{},"log":"","origin":"poll","notes":{"frame":0.2,"mesh":0.1,"leeway":2.5,"ladder":{"theta":[0.049,0.034,-1.116,-0.252,0.264,-0.412,-2.007,-1.973,-1.973,-2.416,-2.801,-2.781,-2.781],"next":23,"drought":[4,31.0]}},"fidelity":null,"void":false,"external":false,"order":null,"started":0.7908468860005087,"updated":0.8337195250005607,"seconds":0.0,"startup":null,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":true,"reporting":{}}','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0011','279ffd745c0c4bd88880dae35289f191');
INSERT INTO "tags" VALUES('meshtune.kind','study','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.format','1','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.study','ranked','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.namespace','','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.digest','117924a4b06255a71e57552f5b79ea0402de8b577f3afd406e7d822037664dd7','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.spec.0','{"objective":{"metric":"loss","direction":"minimize","use":"best"},"space":{"x":{"when":{},"low":0.0,"high":1.0,"log":false,"type":"float"}},"constraints":[],"budget":{"trials":6},"parallelism":1,"replicates":1,"seed":0,"search":{"directions":"n+1","frame":0.1,"minFrame":1e-06,"speculative":true,"quadratic":true,"barrier":"progressive","ranking":{"preset":"R2"},"method":"mads"},"stopping":{"method":"median","minTrials":3},"trial":{"maxEpochs":20,"progress":{"perEpoch":1.0},"resumable":false,"gracePeriod":10.0,"resources":{},"jobLabels":{},"checkpoints":{"size":"5Gi"},"startTimeout":1800.0,"orphanTimeout":300.0},"tracking":{},"suspend":false}','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('mlflow.runName','ranked','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.writer','09ce8757e7fa49d89acd0bb30b316a09','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.state','complete','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.reason','the budget of 6 trials is spent','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('mlflow.note.content','[Trials, best first](#/experiments/2/runs?viewStateShareKey=2be5176adee1499c8b4f457ec1945240&workflowType=machine_learning) · [Report](#/experiments/2/runs/2be5176adee1499c8b4f457ec1945240/artifacts/report.html)','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2be5176adee1499c8b4f457ec1945240','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.study','ranked','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.kind','trial','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.number','0','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.origin','start','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.params','{"x": 0.5}','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.state','complete','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.reason','','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":0,"params":{"x":0.5},"state":"complete","score":0.5,"epochs":20,"reason":null,"cause":null,"curve":[[20],[0.5]],"metrics":{"loss":0.5},"latest":{"loss":0.5},"log":"","origin":"start","notes":{"mads":{"main":{"barrier":[null,null],"rungs":[-3],"previous":null,"stage":0,"tries":0,"awaited":0,"polled":[]},"side":null,"leads":[],"iteration":0,"turn":0,"since":0,"seen":0}},"fidelity":null,"void":false,"external":false,"order":0,"started":1.4967999959480949e-05,"updated":0.03703650499937794,"seconds":0.0006565689991475665,"startup":0.03639259999999922,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":20,"requeued":false,"reporting":{"start":1,"source":"trial"}}','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0000','b25daa8daeeb4139893b3ad302a3d8ac');
INSERT INTO "tags" VALUES('meshtune.best_trial','5','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.best_score','0.0','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('meshtune.best_params','{"x": 0.0}','2be5176adee1499c8b4f457ec1945240');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2be5176adee1499c8b4f457ec1945240','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.study','ranked','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.kind','trial','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.number','1','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.origin','ranking','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.params','{"x": 0.6}','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.surrogate','true','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.state','complete','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.reason','','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":1,"params":{"x":0.6},"state":"complete","score":0.6,"epochs":1,"reason":null,"cause":null,"curve":[[1],[0.6]],"metrics":{"loss":0.6},"latest":{"loss":0.6},"log":"","origin":"ranking","notes":{"frame":0.1,"mesh":0.1,"mads":{"main":{"barrier":[0,null],"rungs":[-3],"previous":null,"stage":2,"tries":1,"awaited":0,"polled":[1]},"side":null,"leads":[],"iteration":1,"turn":0,"since":0,"seen":1}},"fidelity":[1,1.0],"void":false,"external":false,"order":1,"started":0.037294658000064373,"updated":0.15274358399983612,"seconds":0.0001412940000591334,"startup":0.11533204699935595,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":1,"requeued":false,"reporting":{"start":1,"source":"trial"}}','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0001','bd21b7d13e9f4bf099a13f6a48bf2edf');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2be5176adee1499c8b4f457ec1945240','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.study','ranked','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.kind','trial','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.number','2','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.origin','poll','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.params','{"x": 0.6}','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.state','complete','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.reason','','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":2,"params":{"x":0.6},"state":"complete","score":0.6,"epochs":20,"reason":null,"cause":null,"curve":[[20],[0.6]],"metrics":{"loss":0.6},"latest":{"loss":0.6},"log":"","origin":"poll","notes":{"frame":0.1,"mesh":0.1,"mads":{"main":{"barrier":[0,null],"rungs":[-3],"previous":null,"stage":3,"tries":1,"awaited":1,"polled":[1]},"side":null,"leads":[],"iteration":1,"turn":0,"since":0,"seen":2}},"fidelity":null,"void":false,"external":false,"order":2,"started":0.15293462099998578,"updated":0.21504932700008794,"seconds":0.00040705199990043184,"startup":0.061741005999465415,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":20,"requeued":false,"reporting":{"start":1,"source":"trial"}}','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0002','01d94d230af04b68b4dd23bb3f7df941');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2be5176adee1499c8b4f457ec1945240','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.study','ranked','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.kind','trial','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.number','3','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.origin','poll','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.params','{"x": 0.4}','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.state','complete','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.reason','','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":3,"params":{"x":0.4},"state":"complete","score":0.4,"epochs":20,"reason":null,"cause":null,"curve":[[20],[0.4]],"metrics":{"loss":0.4},"latest":{"loss":0.4},"log":"","origin":"poll","notes":{"frame":0.1,"mesh":0.1,"mads":{"main":{"barrier":[0,null],"rungs":[-3],"previous":null,"stage":4,"tries":1,"awaited":1,"polled":[1]},"side":null,"leads":[],"iteration":1,"turn":0,"since":0,"seen":3}},"fidelity":null,"void":false,"external":false,"order":3,"started":0.21522579700013011,"updated":0.27632179600004747,"seconds":0.0003878759998769965,"startup":0.06072952299928147,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":20,"requeued":false,"reporting":{"start":1,"source":"trial"}}','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0003','c1c249b0366c440c93812405c2a7b246');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2be5176adee1499c8b4f457ec1945240','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.study','ranked','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.kind','trial','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.number','4','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.origin','speculative','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.params','{"x": 0.1}','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.state','complete','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.reason','','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":4,"params":{"x":0.1},"state":"complete","score":0.1,"epochs":20,"reason":null,"cause":null,"curve":[[20],[0.1]],"metrics":{"loss":0.1},"latest":{"loss":0.1},"log":"","origin":"speculative","notes":{"frame":0.2,"mesh":0.1,"mads":{"main":{"barrier":[3,null],"rungs":[-2],"previous":0,"stage":0,"tries":1,"awaited":1,"polled":[]},"side":null,"leads":[],"iteration":2,"turn":0,"since":0,"seen":4}},"fidelity":null,"void":false,"external":false,"order":4,"started":0.27651611900000717,"updated":0.3643112729996574,"seconds":0.0006520899996758089,"startup":0.0871809949994713,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":20,"requeued":false,"reporting":{"start":1,"source":"trial"}}','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0004','8888c3775bbc4c3cab9e9604db81a6cc');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2be5176adee1499c8b4f457ec1945240','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.study','ranked','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.kind','trial','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.number','5','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.origin','speculative','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.params','{"x": 0.0}','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.state','complete','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.reason','','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('meshtune.record.0','{"number":5,"params":{"x":0.0},"state":"complete","score":0.0,"epochs":20,"reason":null,"cause":null,"curve":[[20],[0.0]],"metrics":{"loss":0.0},"latest":{"loss":0.0},"log":"","origin":"speculative","notes":{"frame":0.5,"mesh":0.1,"mads":{"main":{"barrier":[4,null],"rungs":[-1],"previous":3,"stage":0,"tries":1,"awaited":1,"polled":[]},"side":null,"leads":[],"iteration":3,"turn":0,"since":0,"seen":5}},"fidelity":null,"void":false,"external":false,"order":5,"started":0.3644984040001873,"updated":0.4558639199995014,"seconds":0.00042530599966994487,"startup":0.09096155999941402,"wasted":0.0,"launches":1,"crashes":0,"first_epoch":1,"last_epoch":20,"requeued":false,"reporting":{"start":1,"source":"trial"}}','4d9462d366a24bd8bdbcb97e9720525e');
INSERT INTO "tags" VALUES('mlflow.runName','trial-0005','4d9462d366a24bd8bdbcb97e9720525e');
CREATE TABLE "trace_info" (
	request_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	timestamp_ms BIGINT NOT NULL, 
	execution_time_ms BIGINT, 
	status VARCHAR(50) NOT NULL, 
	client_request_id VARCHAR(50), 
	request_preview VARCHAR(1000), 
	response_preview VARCHAR(1000), 
	db_payload_generation INTEGER DEFAULT '0' NOT NULL, trace_name VARCHAR(4096), session_id VARCHAR(250), input_tokens BIGINT, output_tokens BIGINT, total_tokens BIGINT, cache_read_input_tokens BIGINT, cache_creation_input_tokens BIGINT, cache_creation_input_tokens_above_1hr BIGINT, input_cost FLOAT, output_cost FLOAT, total_cost FLOAT, 
	CONSTRAINT trace_info_pk PRIMARY KEY (request_id), 
	CONSTRAINT fk_trace_info_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE trace_metrics (
	request_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT trace_metrics_pk PRIMARY KEY (request_id, "key"), 
	CONSTRAINT fk_trace_metrics_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_request_metadata" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_request_metadata_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_request_metadata_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_tag_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_tags_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE webhook_events (
	webhook_id VARCHAR(256) NOT NULL, 
	entity VARCHAR(50) NOT NULL, 
	action VARCHAR(50) NOT NULL, 
	CONSTRAINT webhook_event_pk PRIMARY KEY (webhook_id, entity, action), 
	FOREIGN KEY(webhook_id) REFERENCES webhooks (webhook_id) ON DELETE cascade
);
CREATE TABLE "webhooks" (
	webhook_id VARCHAR(256) NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	description VARCHAR(1000), 
	url VARCHAR(500) NOT NULL, 
	status VARCHAR(20) DEFAULT 'ACTIVE' NOT NULL, 
	secret VARCHAR(1000), 
	creation_timestamp BIGINT, 
	last_updated_timestamp BIGINT, 
	deleted_timestamp BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT webhook_pk PRIMARY KEY (webhook_id)
);
CREATE TABLE workspaces (
	name VARCHAR(63) NOT NULL, 
	description TEXT, 
	default_artifact_root TEXT, trace_archival_location TEXT, trace_archival_retention VARCHAR(32), 
	CONSTRAINT workspaces_pk PRIMARY KEY (name)
);
INSERT INTO "workspaces" VALUES('default','Default workspace for legacy resources',NULL,NULL,NULL);
CREATE INDEX index_metrics_run_uuid ON metrics (run_uuid);
CREATE INDEX index_latest_metrics_run_uuid ON latest_metrics (run_uuid);
CREATE INDEX index_inputs_input_uuid ON inputs (input_uuid);
CREATE INDEX index_inputs_destination_type_destination_id_source_type ON inputs (destination_type, destination_id, source_type);
CREATE INDEX index_params_run_uuid ON params (run_uuid);
CREATE INDEX index_trace_tags_request_id ON trace_tags (request_id);
CREATE INDEX index_trace_request_metadata_request_id ON trace_request_metadata (request_id);
CREATE INDEX index_tags_run_uuid ON tags (run_uuid);
CREATE INDEX index_datasets_experiment_id_dataset_source_type ON datasets (experiment_id, dataset_source_type);
CREATE INDEX index_datasets_dataset_uuid ON datasets (dataset_uuid);
CREATE INDEX index_logged_model_metrics_model_id ON logged_model_metrics (model_id);
CREATE INDEX index_entity_associations_association_id ON entity_associations (association_id);
CREATE INDEX index_entity_associations_reverse_lookup ON entity_associations (destination_type, destination_id, source_type, source_id);
CREATE INDEX idx_webhook_events_entity ON webhook_events (entity);
CREATE INDEX idx_webhook_events_action ON webhook_events (action);
CREATE INDEX idx_webhook_events_entity_action ON webhook_events (entity, action);
CREATE UNIQUE INDEX index_scorers_experiment_id_scorer_name ON scorers (experiment_id, scorer_name);
CREATE INDEX index_scorer_versions_scorer_id ON scorer_versions (scorer_id);
CREATE INDEX index_evaluation_dataset_tags_dataset_id ON evaluation_dataset_tags (dataset_id);
CREATE INDEX index_evaluation_dataset_records_dataset_id ON evaluation_dataset_records (dataset_id);
CREATE INDEX index_endpoint_model_mappings_endpoint_id ON endpoint_model_mappings (endpoint_id);
CREATE INDEX index_endpoint_model_mappings_model_definition_id ON endpoint_model_mappings (model_definition_id);
CREATE INDEX index_endpoint_tags_endpoint_id ON endpoint_tags (endpoint_id);
CREATE INDEX index_trace_metrics_request_id ON trace_metrics (request_id);
CREATE UNIQUE INDEX unique_endpoint_model_linkage_mapping ON endpoint_model_mappings (endpoint_id, model_definition_id, linkage_type);
CREATE INDEX index_span_metrics_trace_id_span_id ON span_metrics (trace_id, span_id);
CREATE INDEX index_evaluation_datasets_name ON evaluation_datasets (name);
CREATE INDEX index_evaluation_datasets_created_time ON evaluation_datasets (created_time);
CREATE INDEX idx_webhooks_status ON webhooks (status);
CREATE INDEX idx_webhooks_name ON webhooks (name);
CREATE TRIGGER prevent_secrets_aad_mutation
BEFORE UPDATE ON secrets
FOR EACH ROW
WHEN OLD.secret_id != NEW.secret_id OR OLD.secret_name != NEW.secret_name
BEGIN
    SELECT RAISE(ABORT, 'secret_id and secret_name are immutable (used as AAD in encryption)');
END;
CREATE INDEX index_model_definitions_provider ON model_definitions (provider);
CREATE INDEX index_model_definitions_secret_id ON model_definitions (secret_id);
CREATE INDEX index_jobs_name_status_creation_time ON jobs (job_name, workspace, status, creation_time);
CREATE INDEX idx_experiments_workspace ON experiments (workspace);
CREATE INDEX idx_registered_models_workspace ON registered_models (workspace);
CREATE INDEX idx_experiments_workspace_creation_time ON experiments (workspace, creation_time);
CREATE INDEX idx_evaluation_datasets_workspace ON evaluation_datasets (workspace);
CREATE INDEX idx_webhooks_workspace ON webhooks (workspace);
CREATE INDEX idx_secrets_workspace ON secrets (workspace);
CREATE INDEX idx_endpoints_workspace ON endpoints (workspace);
CREATE INDEX idx_model_definitions_workspace ON model_definitions (workspace);
CREATE INDEX idx_budget_policies_workspace ON budget_policies (workspace);
CREATE INDEX index_issues_experiment_id ON issues (experiment_id);
CREATE INDEX index_issues_source_run_id ON issues (source_run_id);
CREATE INDEX index_issues_status ON issues (status);
CREATE INDEX index_metrics_run_uuid_key_step ON metrics (run_uuid, "key", step);
CREATE INDEX idx_guardrails_workspace ON guardrails (workspace);
CREATE INDEX idx_guardrails_scorer ON guardrails (scorer_id, scorer_version);
CREATE INDEX idx_guardrail_configs_endpoint_id ON guardrail_configs (endpoint_id);
CREATE INDEX idx_guardrail_configs_guardrail_id ON guardrail_configs (guardrail_id);
CREATE INDEX idx_model_version_tags_workspace_name_version ON model_version_tags (workspace, name, version);
CREATE INDEX idx_registered_model_tags_workspace_name ON registered_model_tags (workspace, name);
CREATE INDEX index_label_schemas_experiment_id ON label_schemas (experiment_id);
CREATE INDEX index_review_queues_experiment_id ON review_queues (experiment_id);
CREATE INDEX index_review_queue_users_user_id ON review_queue_users (user_id);
CREATE INDEX index_review_queue_items_queue_id_status ON review_queue_items (queue_id, status);
CREATE INDEX index_review_queue_items_item_id ON review_queue_items (item_id);
CREATE INDEX index_review_queue_label_schemas_schema_id ON review_queue_label_schemas (schema_id);
CREATE INDEX idx_mcp_server_versions_latest ON mcp_server_versions (workspace, name, status, version_major DESC, version_minor DESC, version_patch DESC);
CREATE INDEX ix_mcp_access_endpoints_server_name ON mcp_access_endpoints (workspace, server_name);
CREATE INDEX ix_mcp_access_endpoints_version ON mcp_access_endpoints (workspace, server_name, server_version);
CREATE INDEX ix_mcp_access_endpoints_alias ON mcp_access_endpoints (workspace, server_name, server_alias);
CREATE INDEX idx_budget_policies_target_value ON budget_policies (target_value);
CREATE INDEX index_trace_info_experiment_id_timestamp_ms ON trace_info (experiment_id, timestamp_ms);
CREATE INDEX index_trace_info_timestamp_ms_request_id ON trace_info (timestamp_ms, request_id);
CREATE INDEX index_assessments_assessment_type ON assessments (assessment_type);
CREATE INDEX index_assessments_run_id_created_timestamp ON assessments (run_id, created_timestamp);
CREATE INDEX index_assessments_trace_id_created_timestamp ON assessments (trace_id, created_timestamp);
CREATE INDEX index_assessments_last_updated_timestamp ON assessments (last_updated_timestamp);
CREATE INDEX index_spans_experiment_id_duration ON spans (experiment_id, duration_ns);
CREATE INDEX index_spans_experiment_id_type_status ON spans (experiment_id, type, status);
CREATE INDEX index_spans_experiment_id_status_type ON spans (experiment_id, status, type);
CREATE INDEX index_spans_experiment_id_start_time ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX index_trace_info_experiment_id_session_id ON trace_info (experiment_id, session_id);
CREATE INDEX idx_trace_rollups_lookup ON sql_trace_metric_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, trace_status);
CREATE INDEX idx_span_cost_rollups_lookup ON sql_span_cost_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, model_name, model_provider);
CREATE INDEX idx_assessment_rollups_lookup ON sql_assessment_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set);
CREATE INDEX idx_spans_cost_trace_time_cover ON spans (trace_id, start_time_unix_nano);
CREATE INDEX idx_spans_cost_exp_time_cover ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX idx_assessments_exp_trace_ts ON assessments (experiment_id, trace_timestamp_ms);
CREATE INDEX idx_assessments_exp_trace_ts_name ON assessments (experiment_id, trace_timestamp_ms, name);
CREATE INDEX idx_assessments_exp_name_valid ON assessments (experiment_id, name, valid);
CREATE INDEX index_job_locks_job_id ON job_locks (job_id);
CREATE INDEX index_jobs_status_lease_expires_at ON jobs (status, lease_expires_at);
CREATE INDEX ix_skill_versions_latest_lookup ON skill_versions (workspace, organization, name, status, version);
CREATE INDEX ix_skill_versions_digest ON skill_versions (workspace, organization, name, digest);
CREATE INDEX index_issues_experiment_last_seen ON issues (experiment_id, last_seen_timestamp);
CREATE INDEX index_issues_experiment_updated ON issues (experiment_id, last_updated_timestamp);
CREATE INDEX index_issue_categories_hash ON issue_categories (category_hash);
COMMIT;
