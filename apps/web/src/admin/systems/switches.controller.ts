import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import { ActivityLog, type Admin } from '#archive/admins';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { FLAGS, type FlagName, Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { maintenanceMode, setMaintenanceMode, shareMaintenance } from '#platform/maintenance';
import { Access, CurrentViewer, Fields, Page, type Reply, WhenReadOnly, redirect, wordFrom } from '../../http/index.js';
import { askFirst, consolePage } from '../console.view.js';
import { type Button, type Row, rowsView } from '../../lists/rows.view.js';

const PATH = '/admin/systems/switches';

const FLAG_NAMES = Object.keys(FLAGS) as FlagName[];

@Controller(PATH)
export class SwitchesController {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly flags: Flags,
    private readonly site: Site,
  ) {}

  @Get()
  @Access({ admin: 'run the systems' })
  index(@CurrentViewer() admin: Admin): Page {
    const mode = maintenanceMode(this.site.folder);
    const readOnly: Row = {
      title: t('Read-only mode'),
      marks: [mode !== 'off' && t('On')],
      hint: [t('People can read and log in, and nothing can be saved')],
      buttons: [mode !== 'off' && { label: t('Switch off'), action: `${PATH}/read_only`, method: 'delete' }],
      links: [mode === 'off' && { label: t('Switch on…'), path: `${PATH}/read_only` }],
    };
    const rows = FLAG_NAMES.map((name): Row => {
      const { percent, members } = this.flags.stateOf(name);
      const set = (label: string, value: number): Button => ({
        label,
        action: `${PATH}/flags/${name}`,
        method: 'put',
        field: 'percent',
        value,
      });
      return {
        title: name,
        marks: [percent === 0 && t('Off'), percent > 0 && percent < 100 && t('On for {percent}%', { percent })],
        hint: [
          t(FLAGS[name]),
          percent < 100 && members.length > 0 && t('on for {names}', { names: members.join(', ') }),
        ],
        buttons: [percent < 100 && set(t('Switch on'), 100), percent > 0 && set(t('Switch off'), 0)],
      };
    });
    return consolePage(admin, PATH, 'admin/systems/switches', {
      title: t('Switches'),
      readOnly: rowsView([readOnly]),
      flags: rowsView(rows),
    });
  }

  @Put('flags/:flag')
  @Access({ admin: 'run the systems' })
  @WhenReadOnly('allowed')
  async setFlag(
    @CurrentViewer() admin: Admin,
    @Param('flag') flag: string,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [name, isOn] = [wordFrom(FLAG_NAMES, flag), wordFrom(['0', '100'], fields.get('percent')) === '100'];
    await this.record(admin, name, isOn);
    await this.flags.set(name, isOn ? 100 : 0);
    return redirect(PATH, isOn ? t('{name} is on.', { name }) : t('{name} is off.', { name }));
  }

  @Get('read_only')
  @Access({ admin: 'run the systems' })
  confirmReadOnly(@CurrentViewer() admin: Admin): Page {
    return askFirst(admin, PATH, {
      title: t('Make the archive read-only?'),
      intro: [
        t(
          'Nobody will be able to post, comment or change anything, and that goes for admins too. What they type is given back to them. You can still switch this off.',
        ),
      ],
      action: `${PATH}/read_only`,
      button: t('Yes, make it read-only'),
      cancelPath: PATH,
    });
  }

  @Post('read_only')
  @Access({ admin: 'run the systems' })
  @WhenReadOnly('allowed')
  beginReadOnly(@CurrentViewer() admin: Admin): Promise<Reply> {
    return this.setReadOnly(admin, true);
  }

  @Delete('read_only')
  @Access({ admin: 'run the systems' })
  @WhenReadOnly('allowed')
  endReadOnly(@CurrentViewer() admin: Admin): Promise<Reply> {
    return this.setReadOnly(admin, false);
  }

  private async setReadOnly(admin: Admin, isOn: boolean): Promise<Reply> {
    await this.record(admin, 'read-only', isOn);
    setMaintenanceMode(this.site.folder, isOn ? 'read-only' : 'off');
    await shareMaintenance(this.site);
    return redirect(PATH, isOn ? t('The archive is read-only.') : t('The archive is open.'));
  }

  private record(admin: Admin, target: string, isOn: boolean): Promise<void> {
    return this.db.transaction((tx) =>
      this.activities.record(tx, admin, { action: isOn ? 'switch on' : 'switch off', target }),
    );
  }
}
